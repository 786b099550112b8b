// The heap's part of a thread: where it allocates, and where its C++ code keeps objects.
#pragma once

#include <cstdint>

#include "base/check.h"
#include "base/function_ref.h"
#include "heap/object.h"

namespace minispot {

// Is given each slot that holds a reference, null or not, exactly once, and may change it.
using RefVisitor = FunctionRef<void(Ref&)>;

// Memory that one thread allocates from by moving `top`. It is zero up to `end`, so a new object needs only its
// header. `end` moves toward `limit` in short steps, so that memory is still in the cache when its objects are written.
struct Tlab {
  static constexpr size_t kZeroingStep = 16 * kKiB;

  uintptr_t top = 0;
  uintptr_t end = 0;
  uintptr_t limit = 0;

  size_t remaining() const { return limit - top; }
  // Null if it does not fit before `end`.
  Object* allocate(size_t size) {
    if (size > end - top) return nullptr;
    auto* object = reinterpret_cast<Object*>(top);
    top += size;
    return object;
  }
};

// Slots that the collector updates. They never move; saving and restoring `top` frees those pushed in between.
struct HandleStack {
  HandleStack();
  HandleStack(const HandleStack&) = delete;
  ~HandleStack();

  Ref* push(const Object* object) {
    GUARANTEE(top != limit);
    *top = encode(object);
    return top++;
  }
  bool contains(const Ref* slot) const { return slot >= base && slot < top; }
  void visit(RefVisitor visitor) const;

  Ref* base;
  Ref* top;
  Ref* limit;
};

class Mutator {
 public:
  // Assigns one if the object has none. Never collects.
  int32_t identity_hash(Object* object);

  Tlab tlab;
  HandleStack handles;
  uint64_t bytes_taken = 0;  // From the heap so far, counting all of the present TLAB.
  uint32_t hash_seed = next_hash_seed();

 private:
  static uint32_t next_hash_seed();
};

}  // namespace minispot
