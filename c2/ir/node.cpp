#include "c2/ir/node.h"

#include <algorithm>
#include <bit>

#include "base/check.h"
#include "jit/view/call_targets.h"

namespace minispot::c2 {

bool Payload::suits(Op op) const {
  switch (op) {
#define MINISPOT_C2_PAYLOAD_CASE(name, inputs, payload, traits) \
  case Op::name: return std::holds_alternative<payload>(*this);
    MINISPOT_C2_OPS(MINISPOT_C2_PAYLOAD_CASE)
#undef MINISPOT_C2_PAYLOAD_CASE
  }
  return false;
}

std::optional<double> Node::real() const {
  if (!is_constant() || !is_floating(kind())) return std::nullopt;
  if (kind() == Kind::Double) return std::bit_cast<double>(bits());
  return std::bit_cast<float>(static_cast<int32_t>(bits()));
}

bool Node::is_fresh() {
  const Node* object = unwrapped();
  return object->is(Op::New, Op::Box) || (object->is(Op::NewArray) && object->in(1)->is_constant());
}

Location Node::reads() const {
  if (is_ordered()) return Location::any();
  if (!has(kReads)) return Location::none();
  return std::holds_alternative<MemoryAccess>(payload) ? memory().location : Location::any();
}

Location Node::writes() const {
  if (is_ordered()) return Location::any();
  if (!has(kWrites)) return has(kSafepoint) ? Location::written_by_collector() : Location::none();
  if (const auto* function = std::get_if<CFunction>(&payload)) return function->writes;
  return std::holds_alternative<MemoryAccess>(payload) ? memory().location : Location::any();
}

bool Node::publishes() const {
  const auto* store = std::get_if<MemoryAccess>(&payload);
  if (!has(kWrites) || store == nullptr || store->type != BasicType::Reference) return false;
  return is(Op::ArrayCopy) || !inputs().back()->type.is_null();
}

Class& CallSite::required_class() const { return required_receiver_class(*method, selector); }

bool CallSite::has_known_target() const { return dispatch == Dispatch::Direct && !method->is_linker(); }

bool Node::has_exception_edge() const {
  return is(Op::Call) && block != nullptr && block->last == this && !block->successors.empty();
}

Block* Node::defining_block() const { return has_exception_edge() ? block->successors[0] : block; }

size_t Block::index_of_predecessor(const Block* predecessor) const {
  const auto found = std::find(predecessors.begin(), predecessors.end(), predecessor);
  ASSERT(found != predecessors.end());
  return found - predecessors.begin();
}

bool Block::is_loop_header() const { return loop != nullptr && loop->header == this; }

Block* common_dominator(Block* a, Block* b) {
  while (!a->dominates(b)) a = a->dominator;
  return a;
}

bool Loop::is_left_from(const Block* block) const {
  return std::ranges::any_of(block->successors, [&](const Block* successor) { return !contains(successor); });
}

Node* Loop::poll() const {
  Node* node = header->first;
  while (node->is(Op::Anchor)) node = node->next;
  return node->is(Op::Poll) ? node : nullptr;
}

}  // namespace minispot::c2
