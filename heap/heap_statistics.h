// What the heap tells about itself.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace minispot {

// In bytes. Runtime.freeMemory is `capacity - used`.
struct HeapUsage {
  size_t used;
  size_t capacity;
  size_t limit;
};

enum HeapSpace : uint8_t { kEdenSpace, kSurvivorSpace, kOldSpace, kHeapSpaceCount };
using SpaceUsages = std::array<HeapUsage, kHeapSpaceCount>;

struct CollectionTotals {
  CollectionTotals operator+(CollectionTotals other) const {
    return {count + other.count, nanoseconds + other.nanoseconds};
  }

  uint64_t count = 0;
  uint64_t nanoseconds = 0;
};

}  // namespace minispot
