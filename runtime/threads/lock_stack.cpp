#include "runtime/threads/lock_stack.h"

#include <algorithm>

namespace minispot {
namespace {

constexpr size_t kFirstCapacity = 15;

LockEntry* allocate_entries(size_t capacity) { return new LockEntry[capacity + 1]() + 1; }
void free_entries(const LockEntry* base) { delete[] (base - 1); }

}  // namespace

LockStack::LockStack() : top(allocate_entries(kFirstCapacity)), limit(top + kFirstCapacity), base(top) {
  forget_hints();
}

LockStack::~LockStack() { free_entries(base); }

LockEntry* LockStack::newest_entry(const Object* object) const {
  for (LockEntry* entry = top - 1; entry->object != 0; entry--) {
    if (entry->object == encode(object)) return entry;
  }
  return nullptr;
}

void LockStack::push(LockEntry entry) {
  if (top == limit) {
    const size_t capacity = 2 * entries().size();
    LockEntry* larger = allocate_entries(capacity);
    top = std::copy(base, top, larger);
    free_entries(base);
    base = larger;
    limit = larger + capacity;
    forget_hints();
  }
  *top++ = entry;
}

void LockStack::remove(LockEntry* entry) { top = std::copy(entry + 1, top, entry); }

}  // namespace minispot
