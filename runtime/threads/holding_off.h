// Threads that do little but take one lock would pass its cache line to and fro. So one that keeps meeting contention
// again at once first holds off, twice as long each time, while the other gets on alone.
#pragma once

#include <algorithm>

#include "runtime/threads/clock.h"

namespace minispot {

// One thread's part in that.
class HoldingOff {
 public:
  explicit constexpr HoldingOff(int64_t at_once_nanoseconds) : at_once_(at_once_nanoseconds) {}

  void before_waiting() {
    const int64_t start = monotonic_nanoseconds();
    const bool is_at_once = start - last_wait_ended_ < at_once_;
    nanoseconds_ = is_at_once ? std::min(2 * nanoseconds_ + at_once_ / 4, kLongest) : nanoseconds_ / 2;
    if (!is_at_once || nanoseconds_ <= at_once_) return;
    while (monotonic_nanoseconds() < start + nanoseconds_) __builtin_ia32_pause();
  }
  void after_waiting() { last_wait_ended_ = monotonic_nanoseconds(); }

 private:
  static constexpr int64_t kLongest = 16'000;

  const int64_t at_once_;
  int64_t nanoseconds_ = 0;
  int64_t last_wait_ended_ = 0;
};

}  // namespace minispot
