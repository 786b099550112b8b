#include "c2/lower/addressing.h"

namespace minispot::c2 {
namespace {

bool is_element_access(const Node* node) {
  if (node->is(Op::LoadVector) || node->is(Op::StoreVector)) return !is_raw(node);
  return node->is(Op::LoadElement) || node->is(Op::StoreElement);
}

bool scales_an_index(const Node* access) {
  return is_element_access(access) && size_of(access->details.basic_type) > 1 && !access->in(1)->is_constant();
}

// The access stays behind its checks by being fixed, so its base needs no Pi.
Node* base_register_of(Graph& graph, const Node* access) {
  Node* object = access->in(0)->unwrapped();
  if (scales_an_index(access)) return graph.make_typed(Op::Decode, object->type, {object});
  if (object->constant_object()) return graph.make_typed(Op::InRegister, object->type, {object});
  return access->in(0);
}

}  // namespace

void expose_base_registers(Graph& graph) {
  for (Block* block : graph.blocks()) {
    for (Node* node : block->nodes()) {
      if (!is_element_access(node) && !node->is(Op::LoadField) && !node->is(Op::StoreField)) continue;
      graph.set_input(node, 0, base_register_of(graph, node));
    }
  }
}

}  // namespace minispot::c2
