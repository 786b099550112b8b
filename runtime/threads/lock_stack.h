// The locks that a thread holds: one entry for each monitorenter that has not had its monitorexit.
// This is the only record of who owns a lock, so frames, OSR and deoptimization need keep only the object.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "heap/object.h"

namespace minispot {

struct LockEntry {
  Ref object;
  uint32_t is_recursive;  // 0 in an object's oldest entry, 1 in the others.
};

// `base[-1]` is an entry for null, so generated code may read `top[-1]` of an empty stack. A search ends
// at any such entry, so another one hides a carrier's locks from its virtual thread.
struct LockStack {
  LockStack();
  LockStack(const LockStack&) = delete;
  ~LockStack();

  std::span<LockEntry> entries() const { return {base, top}; }
  // Null if the object is not held.
  LockEntry* newest_entry(const Object* object) const;
  void push(LockEntry entry);
  void remove(LockEntry* entry);

  // Whenever entries move or are hidden.
  void forget_hints() { hints.fill(base - 1); }

  LockEntry* top;
  LockEntry* limit;
  LockEntry* base;
  // By the low bits of a Ref: where generated code last found such an object by a search. It may be there still.
  std::array<LockEntry*, 8> hints;
};

}  // namespace minispot
