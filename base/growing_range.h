// A fixed range of addresses that is used from its start, and costs the process only as much as it has needed.
#pragma once

#include <algorithm>

#include "base/address_space.h"

namespace minispot {

// Its users exclude each other.
class GrowingRange {
 public:
  constexpr explicit GrowingRange(AddressRange range, bool executable = false)
      : range_(range), executable_(executable) {}

  // Takes the addresses, unless it has them. False if they are taken or the system refuses.
  [[nodiscard]] bool reserve() { return is_reserved_ = is_reserved_ || reserve_fixed(range_); }

  // Makes the first `size` bytes usable. False if the range is smaller or the system refuses.
  [[nodiscard]] bool grow_to(size_t size) {
    if (size <= usable_) return true;
    if (size > range_.size || !reserve()) return false;
    const size_t usable = std::min(align_up(size, kStep), range_.size);
    if (!commit_pages({range_.start + usable_, usable - usable_}, executable_)) return false;
    usable_ = usable;
    return true;
  }

 private:
  static constexpr size_t kStep = 1 * kMiB;

  AddressRange range_;
  bool executable_;
  size_t usable_ = 0;
  bool is_reserved_ = false;
};

}  // namespace minispot
