// The write barrier: after a reference is stored into an object, one byte records where.
//
//     byte [kCardTableRange.start + (address >> kCardShift)] = kDirtyCard
//
// `address` is the field's or the element's. A mark is needed for an old object too, since a concurrent marking reads
// the cards as well. It must come after the store, since cards are cleaned while the program runs. No mark is needed
// for a null, nor for a store into the first kUnmarkedBytes of a new object when no safepoint lies in between.
#pragma once

#include <atomic>
#include <cstdint>
#include <cstring>

#include "base/address_space.h"

namespace minispot {

// Smaller cards leave a pause less of the heap to read, and more of the table.
inline constexpr int kCardShift = 8;
inline constexpr size_t kCardSize = size_t{1} << kCardShift;
static_assert(kHeapRange.end() / kCardSize <= kCardTableRange.size);
inline constexpr uint8_t kCleanCard = 0;
inline constexpr uint8_t kDirtyCard = 1;
inline constexpr size_t kUnmarkedBytes = 32 * kMiB;

inline uint8_t* card_of(uintptr_t address) {
  return reinterpret_cast<uint8_t*>(kCardTableRange.start + (address >> kCardShift));
}

inline void mark_card(const void* address) {
  std::atomic_ref(*card_of(reinterpret_cast<uintptr_t>(address))).store(kDirtyCard, std::memory_order_release);
}

inline void mark_cards(const void* start, size_t bytes) {
  if (bytes == 0) return;
  uint8_t* first = card_of(reinterpret_cast<uintptr_t>(start));
  uint8_t* last = card_of(reinterpret_cast<uintptr_t>(start) + bytes - 1);
  std::atomic_signal_fence(std::memory_order_seq_cst);
  *last = kDirtyCard;
  if (first != last) std::memset(first, kDirtyCard, last - first);
}

}  // namespace minispot
