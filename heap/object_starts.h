// For each card of the old space, the object that covers its first byte: where scanning that card begins.
#pragma once

#include <span>

#include "heap/object_fields.h"
#include "heap/reservation.h"

namespace minispot {

class ObjectStarts {
 public:
  explicit ObjectStarts(AddressRange space) : start_(space.start), covering_(space.size / kCardSize) {
    covering_.prefer_huge_pages_for(space.size / kCardSize);
  }

  void record(uintptr_t address, size_t size) {
    for (uintptr_t card = align_up(address, kCardSize); card < address + size; card += kCardSize) {
      covering_[index_of(card)] = word_at(address);
    }
  }
  // The part of the table that describes the first `bytes` of the space.
  std::span<Ref> entries_for(size_t bytes) const { return {covering_.data(), align_up(bytes, kCardSize) / kCardSize}; }

  uintptr_t covering(uintptr_t card) const { return address_of(covering_[index_of(card)]); }
  void prefetch(uintptr_t card) const { __builtin_prefetch(&covering_[index_of(card)]); }

 private:
  size_t index_of(uintptr_t address) const { return (address - start_) >> kCardShift; }

  uintptr_t start_;
  Reservation<Ref> covering_;
};

}  // namespace minispot
