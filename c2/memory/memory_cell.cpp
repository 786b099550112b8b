#include "c2/memory/memory_cell.h"

namespace minispot::c2 {
namespace {

bool is_older_than_the_call(const Node* object) {
  return object->is_constant() || object->is(Op::Parameter, Op::OsrLocal);
}

bool are_different_objects(const Node* a, const Node* b) {
  if (a == b) return false;
  if (a->is_constant() && b->is_constant()) return true;
  if (b->is_new()) std::swap(a, b);
  if (a->is_new() && (b->is_new() || is_older_than_the_call(b))) return true;
  return a->type.without_null().excludes(b->type);
}

// As a node plus a constant.
std::pair<const Node*, int64_t> split_index(Node* index) {
  if (index->is(Op::Add) && index->in(1)->integer()) return {index->in(0)->unwrapped(), *index->in(1)->integer()};
  return {index, 0};
}

bool are_different_indices(Node* a, Node* b) {
  const auto [a_base, a_offset] = split_index(a);
  const auto [b_base, b_offset] = split_index(b);
  return a_base == b_base ? a_offset != b_offset : a->type.excludes(b->type);
}

}  // namespace

std::optional<MemoryCell> MemoryCell::of(const Node* access) {
  if (access->is_ordered()) return std::nullopt;
  switch (access->op) {
    case Op::LoadField:
    case Op::StoreField: return MemoryCell{access->memory().location, access->in(0)->unwrapped()};
    case Op::LoadElement:
    case Op::StoreElement:
      return MemoryCell{access->memory().location, access->in(0)->unwrapped(), access->in(1)->unwrapped()};
    default: return std::nullopt;
  }
}

bool MemoryCell::may_be(const MemoryCell& other) const {
  if (!location.overlaps(other.location) || are_different_objects(object, other.object)) return false;
  return index == nullptr || other.index == nullptr || !are_different_indices(index, other.index);
}

}  // namespace minispot::c2
