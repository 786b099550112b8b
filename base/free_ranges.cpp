#include "base/free_ranges.h"

namespace minispot {

std::optional<uintptr_t> FreeRanges::take(size_t size) {
  const auto fit = by_size_.lower_bound(SizeAndStart{size, 0});
  if (fit == by_size_.end()) return std::nullopt;
  const AddressRange hole{fit->second, fit->first};
  remove(hole);
  if (hole.size > size) note({hole.start + size, hole.size - size});
  return hole.start;
}

AddressRange FreeRanges::add(AddressRange range) noexcept {
  if (const auto next = by_start_.find(range.end()); next != by_start_.end()) {
    range.size += next->second;
    remove({next->first, next->second});
  }
  if (const auto after = by_start_.lower_bound(range.start); after != by_start_.begin()) {
    const AddressRange previous{std::prev(after)->first, std::prev(after)->second};
    if (previous.end() == range.start) {
      range = {previous.start, previous.size + range.size};
      remove(previous);
    }
  }
  note(range);
  return range;
}

void FreeRanges::remove(AddressRange hole) {
  by_start_.erase(hole.start);
  by_size_.erase({hole.size, hole.start});
}

void FreeRanges::note(AddressRange hole) noexcept {
  try {
    by_start_.emplace(hole.start, hole.size);
    by_size_.emplace(hole.size, hole.start);
  } catch (const std::bad_alloc&) {
    remove(hole);
  }
}

}  // namespace minispot
