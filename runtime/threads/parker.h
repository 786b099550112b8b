// One permit that a thread can sleep for: the primitive under monitors, sleep and Unsafe.park.
#pragma once

#include <atomic>
#include <cstdint>

namespace minispot {

// A moment on the monotonic clock, in nanoseconds.
using Deadline = int64_t;
inline constexpr Deadline kNoDeadline = INT64_MAX;
int64_t monotonic_nanoseconds();
// These saturate at kNoDeadline.
Deadline deadline_after_nanoseconds(int64_t nanoseconds);
Deadline deadline_after_milliseconds(int64_t milliseconds);

class Parker {
 public:
  // For the owning thread only. Takes the permit, waiting for it until the deadline at most.
  void park(Deadline deadline);
  // Takes the permit if it is there.
  bool try_take();
  void unpark();

 private:
  enum State : int32_t { Asleep = -1, Empty, Permit };
  std::atomic<int32_t> state_ = Empty;
};

}  // namespace minispot
