#include "runtime/classes/redefinitions.h"

#include <algorithm>
#include <mutex>

#include "runtime/classes/class.h"
#include "runtime/classes/loader.h"
#include "runtime/threads/java_thread.h"

namespace minispot {

struct AddedLiteral {
  const AddedLiteral* previous;
  uint16_t index;
  PoolTag tag;
  uint32_t offset = 0;
  PoolView pool = {};
};

namespace {

bool is_same_literal(const PoolView& pool, size_t index, const PoolView& other, size_t other_index) {
  return pool.tag(index) == other.tag(other_index) &&
         std::ranges::equal(pool.literal(index), other.literal(other_index));
}

std::optional<uint16_t> find_or_add_literal(const Class& klass, const PoolView& pool, uint16_t index) {
  static std::mutex lock;
  const std::lock_guard guard(lock);
  const AddedLiteral* const last = klass.redefinitions->added_literals;
  for (const AddedLiteral* added = last; added != nullptr; added = added->previous) {
    if (is_same_literal(added->pool, 0, pool, index)) return added->index;
  }
  const int next = last != nullptr ? last->index + 1 : klass.pool().count;
  if (next > UINT16_MAX) return std::nullopt;
  MetadataArena& arena = klass.loader->arena;
  auto* added = arena.make<AddedLiteral>(last, static_cast<uint16_t>(next), pool.tag(index));
  added->pool = {arena.copy(pool.literal(index)).data(), &added->offset, &added->tag, 1};
  klass.redefinitions->added_literals = added;
  return added->index;
}

}  // namespace

Edition& hold_edition(JavaThread& thread, const Class& klass) {
  if (klass.redefinitions != nullptr) thread.handles.push(decode(*klass.redefinitions->holder));
  return *klass.edition;
}

std::optional<uint16_t> reflected_index_of(const Edition& edition, uint16_t index) {
  const PoolView& pool = edition.pool();
  const PoolView& first = edition.klass->pool();
  if (pool.literal(index).empty()) return 0;
  if (is_same_literal(first, index, pool, index)) return index;
  for (uint16_t other = 1; other < first.count; other++) {
    if (is_same_literal(first, other, pool, index)) return other;
  }
  return find_or_add_literal(*edition.klass, pool, index);
}

const PoolView* added_literal_at(const Class& klass, int index) {
  const AddedLiteral* added = klass.redefinitions != nullptr ? klass.redefinitions->added_literals.load() : nullptr;
  while (added != nullptr && added->index != index) added = added->previous;
  return added != nullptr ? &added->pool : nullptr;
}

}  // namespace minispot
