// Where the heap's spaces lie:
//
//     | old ............................. | survivor | eden ....... | survivor |
//
// Eden lies between the survivor spaces, so all that a young collection evacuates is one range of addresses.
// The old space has addresses for the whole heap limit, so a promotion or a compaction never runs out of room.
#pragma once

#include <array>
#include <cstdint>

#include "heap/old_space.h"

namespace minispot {

// The most that each space may ever hold.
struct SpaceLimits {
  size_t heap;
  size_t eden;
  size_t survivor;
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
  // With the old space's gaps, since nobody can count on an object's fitting into one.
  size_t used() { return old.used() + young_bytes(); }
  size_t occupied_bytes() { return old.occupied_bytes() + young_bytes(); }

  OldSpace old;
  Space eden;

 private:
  size_t young_bytes() { return survivors().used() + eden.used(); }

  Space lower_survivor_;
  Space upper_survivor_;
  bool lower_is_in_use_ = true;
};

}  // namespace minispot
