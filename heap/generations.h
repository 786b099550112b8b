// Where the heap's spaces lie:
//
//     | old ............................. | survivor | eden ....... | survivor |
//
// Eden lies between the survivor spaces, so all that a young collection evacuates is one range of addresses.
// The old space has addresses for the whole heap limit, so a promotion or a compaction never runs out of room.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "heap/card_table.h"
#include "heap/object_fields.h"
#include "heap/reservation.h"
#include "heap/space.h"

namespace minispot {

// The most that each space may ever hold.
struct SpaceLimits {
  size_t heap;
  size_t eden;
  size_t survivor;
};

// For each card of the old space, the object that covers its first byte: where scanning that card begins.
class ObjectStarts {
 public:
  explicit ObjectStarts(AddressRange space) : start_(space.start), covering_(space.size / kCardSize) {}

  void record(uintptr_t address, size_t size) {
    for (uintptr_t card = align_up(address, kCardSize); card < address + size; card += kCardSize) {
      covering_[index_of(card)] = encode(object_at(address));
    }
  }
  uintptr_t covering(uintptr_t card_start) const { return address_of(covering_[index_of(card_start)]); }
  // The part of the table that describes the first `bytes` of the space.
  std::span<Ref> entries_for(size_t bytes) const { return {covering_.data(), align_up(bytes, kCardSize) / kCardSize}; }

 private:
  size_t index_of(uintptr_t address) const { return (address - start_) >> kCardShift; }

  uintptr_t start_;
  Reservation<Ref> covering_;
};

class Generations {
 public:
  static AddressRange range_for(const SpaceLimits& limits);
  // `range_for(limits)` and its cards are mapped.
  explicit Generations(const SpaceLimits& limits);

  Space& survivors() { return lower_is_in_use_ ? lower_survivor_ : upper_survivor_; }
  Space& empty_survivor_space() { return lower_is_in_use_ ? upper_survivor_ : lower_survivor_; }
  void swap_survivor_spaces() { lower_is_in_use_ = !lower_is_in_use_; }

  AddressRange range() const { return {old.start(), upper_survivor_.range().end() - old.start()}; }
  // Eden and the survivor space in use.
  AddressRange young_range() const;
  // The spaces that hold objects, lowest first.
  std::array<Space*, 3> spaces_in_use();
  size_t used() { return old.used() + survivors().used() + eden.used(); }

  Space old;
  Space eden;
  ObjectStarts old_object_starts;

 private:
  Space lower_survivor_;
  Space upper_survivor_;
  bool lower_is_in_use_ = true;
};

}  // namespace minispot
