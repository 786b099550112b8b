#include "c2/vectors/vector_boxes.h"

#include "c2/ir/object_layout.h"
#include "c2/vectors/species.h"
#include "runtime/classes/class.h"

namespace minispot::c2 {
namespace {

// A few booleans are moved with the padding behind them.
Details access_to_payload(const Species& species) {
  const BasicType element = species.is_mask() ? BasicType::Byte : species.lane;
  return {.number = std::max<int>(species.lanes, kObjectAlignment / size_of(element)),
          .field = &species.payload_field(),
          .location = Location::elements(element),
          .basic_type = element};
}

Node* expand_box(Graph& graph, Node* box) {
  const Species species(box);
  const auto add = [&](Op op, const Type& type, Inputs inputs, const Details& details = {}) {
    return graph.insert_before(box, graph.create(op, type, inputs, details));
  };
  Class& array_class = species.payload_class();
  Node* payload = add(Op::NewArray, Type::exactly(&array_class),
                      {graph.pointer_constant(&array_class), graph.int_constant(species.lanes), box->state()});
  Node* lanes = species.is_mask() ? species.to_booleans(graph, box->in(0)) : box->in(0);
  add(Op::StoreVector, {}, {payload, graph.int_constant(0), lanes}, access_to_payload(species));
  Node* object = add(Op::New, box->type, {graph.pointer_constant(species.klass), box->state()});
  add(Op::StoreField, {}, {object, payload}, field_access(&species.payload_field()));
  add(Op::Freeze, {}, {object});
  return object;
}

Node* expand_unbox(Graph& graph, Node* unbox) {
  const Species species(unbox);
  Node* payload = graph.insert_before(unbox, graph.create(Op::LoadField, Type::exactly(&species.payload_class()),
                                                          {unbox->in(0)}, field_access(&species.payload_field())));
  const Type type = species.is_mask() ? species.type_of_booleans() : unbox->type;
  Node* lanes = graph.insert_before(
      unbox, graph.create(Op::LoadVector, type, {payload, graph.int_constant(0)}, access_to_payload(species)));
  return species.is_mask() ? species.from_booleans(graph, lanes) : lanes;
}

}  // namespace

void expand_vector_boxes(Graph& graph) {
  for (Node* node : graph.find_all({Op::BoxVector, Op::UnboxVector})) {
    const PositionScope scope(graph, node);
    graph.replace(node, node->is(Op::BoxVector) ? expand_box(graph, node) : expand_unbox(graph, node));
  }
}

}  // namespace minispot::c2
