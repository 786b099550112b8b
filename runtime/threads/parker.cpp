#include "runtime/threads/parker.h"

#include "runtime/threads/futex.h"

namespace minispot {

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
