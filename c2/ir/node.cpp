#include "c2/ir/node.h"

#include <algorithm>
#include <bit>

#include "base/check.h"
#include "runtime/classes/dispatch.h"
#include "runtime/classes/method.h"

namespace minispot::c2 {
namespace {

bool accesses_one_location(const Node& node) {
  switch (node.op) {
    case Op::LoadField:
    case Op::StoreField:
    case Op::LoadElement:
    case Op::StoreElement:
    case Op::LoadRaw:
    case Op::StoreRaw:
    case Op::ArrayCopy: return true;
    default: return !node.details.location.is_none();
  }
}

}  // namespace

std::optional<double> Node::real() const {
  if (!is_constant() || !is_floating(kind())) return std::nullopt;
  if (kind() == Kind::Double) return std::bit_cast<double>(details.number);
  return std::bit_cast<float>(static_cast<int32_t>(details.number));
}

Location Node::reads() const {
  if (details.ordered || is(Op::CallLeaf)) return Location::any();
  if (!has(kReads)) return Location::none();
  return accesses_one_location(*this) ? details.location : Location::any();
}

Location Node::writes() const {
  if (details.ordered) return Location::any();
  if (!has(kWrites)) return Location::none();
  return is(Op::CallLeaf) || accesses_one_location(*this) ? details.location : Location::any();
}

bool Node::publishes() const {
  if (!has(kWrites) || details.basic_type != BasicType::Reference) return false;
  return is(Op::ArrayCopy) || !inputs().back()->type.is_null();
}

Class& CallSite::required_class() const { return selector != nullptr ? *selector->named : *method->holder; }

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
