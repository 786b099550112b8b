// Turns the copy of a few elements into loads and stores, which are quicker than a call and may fold.
//
//     System.arraycopy(a, 0, b, i, 2);      =>      x = a[0]; y = a[1]; b[i] = x; b[i + 1] = y;
//
// All loads come first, since the two ranges may overlap.
#include "c2/ir/object_layout.h"
#include "c2/passes.h"

namespace minispot::c2 {
namespace {

constexpr int kMaxPrimitives = 8;
constexpr int kMaxReferences = 3;  // each store marks a card

void expand(Graph& graph, Node* copy, int count) {
  using namespace copy_input;
  const PositionScope scope(graph, copy);
  const BasicType element = copy->memory().type;
  const auto add = [&](Op op, const Type& type, Inputs inputs) {
    return graph.create_before(copy, op, type, inputs, element_access(element));
  };
  Node* checked = graph.anchor_before(copy);
  std::vector<Node*> values;
  for (int i = 0; i < count; i++) {
    Node* index = graph.make(Op::Add, copy->in(kSourceStart), i);
    values.push_back(add(Op::LoadElement, Type::of(element), {copy->in(kSource), index, checked}));
  }
  for (int i = 0; i < count; i++) {
    add(Op::StoreElement, {}, {copy->in(kTarget), graph.make(Op::Add, copy->in(kTargetStart), i), checked, values[i]});
  }
  graph.remove(copy);
}

}  // namespace

bool expand_short_copies(Compilation& compilation) {
  bool changed = false;
  for (Node* copy : compilation.graph.find_all({Op::ArrayCopy})) {
    const std::optional<int64_t> count = copy->in(copy_input::kCount)->integer();
    const int most = copy->memory().type == BasicType::Reference ? kMaxReferences : kMaxPrimitives;
    if (!count || *count > most) continue;
    expand(compilation.graph, copy, static_cast<int>(*count));
    changed = true;
  }
  return changed;
}

}  // namespace minispot::c2
