#include "c2/escape/virtual_heap.h"

#include <algorithm>
#include <unordered_set>

#include "c2/ir/object_layout.h"
#include "runtime/classes/class.h"

namespace minispot::c2 {

bool are_all_real(std::span<Node* const> values) {
  return std::ranges::all_of(values, [](const Node* value) { return value == nullptr || is_real(value); });
}

Alternatives alternatives_of(Graph& graph, Node* value) {
  if (value == nullptr) return {};
  if (value->is(Op::Choice)) return {value->in(0), value->in(1), value->in(2)};
  if (value->is(Op::VirtualObject)) return {.selector = graph.int_constant(1), .object = value};
  return {.selector = graph.int_constant(0), .real = value};
}

Node* picks_real(Graph& graph, Node* selector) { return graph.make(Op::Equal, selector, 0); }

Node* pick(Graph& graph, Node* selector, Node* if_virtual, Node* if_real) {
  return graph.make(Op::Select, {picks_real(graph, selector), if_real, if_virtual});
}

Node* choose(Graph& graph, Node* selector, Node* if_virtual, Node* if_real, const Type& type) {
  if (selector->is_constant()) return selector->is_constant(0) ? if_real : if_virtual;
  if (is_real(if_virtual)) return pick(graph, selector, if_virtual, if_real);
  const Alternatives inner = alternatives_of(graph, if_virtual);
  if (inner.real != nullptr) {
    if_real = pick(graph, selector, inner.real, if_real);
    selector = graph.make(Op::And, {selector, inner.selector});
  }
  return graph.make_typed(Op::Choice, type, {selector, inner.object, if_real});
}

bool Virtual::has_shape_of(const Virtual& other) const {
  return &klass() == &other.klass() && slot_count == other.slot_count && is_box() == other.is_box();
}

Type Virtual::slot_type(size_t slot) const {
  return klass().is_array() ? element_type_of(klass()) : type_in(*fields[slot]);
}

std::vector<Node*> Virtual::origins() const {
  std::vector<const Virtual*> found = {this};
  std::unordered_set<const Virtual*> seen = {this};
  std::vector<Node*> allocations;
  for (size_t i = 0; i < found.size(); i++) {
    if (found[i]->allocation != nullptr) allocations.push_back(found[i]->allocation);
    for (const Virtual* source : found[i]->sources) {
      if (seen.insert(source).second) found.push_back(source);
    }
  }
  return allocations;
}

std::vector<Node*> VirtualHeap::reachable_from(std::span<Node* const> values) const {
  std::vector<Node*> order;
  std::unordered_set<const Node*> seen;
  const auto visit = [&](const auto& self, Node* value) -> void {
    if (is_real(value) || !seen.insert(value).second) return;
    if (value->is(Op::Choice)) {
      for (Node* part : value->inputs()) self(self, part);
    } else if (const auto object = objects.find(value); object != objects.end()) {
      for (Node* slot : object->second.slots) self(self, slot);
      order.push_back(value);
    }
  };
  for (Node* value : values) visit(visit, value);
  return order;
}

}  // namespace minispot::c2
