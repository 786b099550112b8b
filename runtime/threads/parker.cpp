#include "runtime/threads/parker.h"

#include <chrono>

#include "runtime/threads/futex.h"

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

void Parker::park(Deadline deadline) {
  // Permit becomes Empty, and Empty becomes Asleep.
  if (state_.fetch_sub(1) == Permit) return;
  while (state_.load() == Asleep && (deadline == kNoDeadline || monotonic_nanoseconds() < deadline)) {
    futex_wait(state_, Asleep, deadline);
  }
  state_.exchange(Empty);
}

bool Parker::try_take() { return state_.exchange(Empty) == Permit; }

void Parker::unpark() {
  if (state_.exchange(Permit) == Asleep) futex_wake_all(state_);
}

}  // namespace minispot
