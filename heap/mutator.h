// The heap's part of a thread: where it allocates, and where its C++ code keeps objects.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include "base/check.h"
#include "base/function_ref.h"
#include "heap/object.h"

namespace minispot {

// Is given each slot that holds a reference, null or not, exactly once, and may change it.
using RefVisitor = FunctionRef<void(Ref&)>;

// A large new array starts so that its elements are aligned, since a vector that straddles two cache lines is slow.
// The zeroed bytes before it are left unused. A collection may move it to any address.
inline constexpr size_t kLeastAlignedSize = 1 * kKiB;
inline constexpr size_t kElementsAlignment = kCacheLine;
constexpr size_t most_padding_for(size_t size) {
  return size < kLeastAlignedSize ? 0 : kElementsAlignment - kObjectAlignment;
}
constexpr uintptr_t place_from(uintptr_t address, size_t size) {
  return size < kLeastAlignedSize
             ? address
             : align_up(address + Array::kElementsOffset, kElementsAlignment) - Array::kElementsOffset;
}

// Memory that one thread allocates from by moving `top`. Each allocation zeroes what it takes, just before the program
// writes there, so a cache line is fetched only once.
struct Tlab {
  // Generated code zeroes whole vectors, and may do so this far beyond its object.
  static constexpr size_t kOvershoot = 64;
  // So that the misses overlap with the program's own work.
  static constexpr size_t kPrefetchDistance = 1 * kKiB;

  uintptr_t top = 0;
  uintptr_t end = 0;  // kOvershoot before `limit`, or earlier, where an allocation is to be sampled
  uintptr_t limit = 0;

  size_t remaining() const { return limit - top; }
  // Null if it does not fit before `end`. The caller writes every byte.
  Object* claim(size_t size) {
    const uintptr_t start = place_from(top, size);
    if (start + size > end) return nullptr;
    if (start != top) std::memset(reinterpret_cast<void*>(top), 0, start - top);
    top = start + size;
    for (size_t done = 0; done < std::min(size, kPrefetchDistance); done += kCacheLine)
      __builtin_prefetch(reinterpret_cast<void*>(top + kPrefetchDistance - done), /*for writing*/ 1);
    return reinterpret_cast<Object*>(start);
  }
  // The same, zeroed.
  Object* allocate(size_t size) {
    void* memory = claim(size);
    return static_cast<Object*>(memory != nullptr ? std::memset(memory, 0, size) : nullptr);
  }
};

// Slots that the collector updates. They never move; saving and restoring `top` frees those pushed in between.
// They lie in chunks that double in size, each with a mark after its last slot, so addresses say nothing of their
// order.
struct HandleStack {
  HandleStack() { top = add_chunk(); }
  HandleStack(const HandleStack&) = delete;
  ~HandleStack() { keep_chunks(0); }

  Ref* push(const Object* object) {
    if (*top == kEndOfChunk) [[unlikely]]
      enter_next_chunk();
    *top = encode(object);
    return top++;
  }
  // Also frees the chunks that are far beyond the top.
  void visit(RefVisitor visitor);

  Ref* top;

 private:
  static constexpr Ref kEndOfChunk = UINT32_MAX;  // No object lies at the very last address.

  Ref* add_chunk();
  void keep_chunks(size_t count);
  size_t chunk_of(const Ref* slot) const;
  void enter_next_chunk();

  std::vector<std::span<Ref>> chunks_;
};

class Mutator {
 public:
  // Assigns one if the object has none. Never collects.
  int32_t identity_hash(Object* object);

  Tlab tlab;
  HandleStack handles;
  uint64_t bytes_taken = 0;  // From the heap so far, counting all of the present TLAB.
  // Of its newest object, from the start. If not 0, that is huge, and only the header of an array has been zeroed.
  size_t unzeroed_bytes = 0;
  uint32_t hash_seed = next_hash_seed();

 private:
  static uint32_t next_hash_seed();
};

}  // namespace minispot
