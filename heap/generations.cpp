#include "heap/generations.h"

namespace minispot {
namespace {

constexpr size_t kHugePageSize = 2 * kMiB;

size_t reserved(size_t limit) { return align_up(limit, kHugePageSize); }

}  // namespace

AddressRange Generations::range_for(const SpaceLimits& limits) {
  return {kHeapRange.start, reserved(limits.heap) + reserved(limits.eden) + 2 * reserved(limits.survivor)};
}

Generations::Generations(const SpaceLimits& limits)
    : old({kHeapRange.start, reserved(limits.heap)}, range_for(limits)),
      eden({old.range().end() + reserved(limits.survivor), reserved(limits.eden)}),
      lower_survivor_({old.range().end(), reserved(limits.survivor)}),
      upper_survivor_({eden.range().end(), reserved(limits.survivor)}) {}

AddressRange Generations::young_range() const {
  const uintptr_t start = lower_is_in_use_ ? lower_survivor_.start() : eden.start();
  return {start, eden.range().size + lower_survivor_.range().size};
}

std::array<Space*, 3> Generations::spaces_in_use() {
  if (lower_is_in_use_) return {&old, &lower_survivor_, &eden};
  return {&old, &eden, &upper_survivor_};
}

}  // namespace minispot
