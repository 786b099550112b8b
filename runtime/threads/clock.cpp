#include "runtime/threads/clock.h"

#include <chrono>

namespace minispot {

int64_t monotonic_nanoseconds() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

Deadline deadline_after_nanoseconds(int64_t nanoseconds) {
  Deadline deadline = 0;
  return __builtin_add_overflow(monotonic_nanoseconds(), nanoseconds, &deadline) ? kNoDeadline : deadline;
}

Deadline deadline_after_milliseconds(int64_t milliseconds) {
  constexpr int64_t kNanosecondsPerMillisecond = 1'000'000;
  if (milliseconds > INT64_MAX / kNanosecondsPerMillisecond) return kNoDeadline;
  return deadline_after_nanoseconds(milliseconds * kNanosecondsPerMillisecond);
}

}  // namespace minispot
