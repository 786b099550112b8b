#include "runtime/threads/wait_totals.h"

#include <chrono>
#include <utility>

#include "runtime/threads/clock.h"

namespace minispot {

void WaitTotals::begin() {
  count++;
  since = monotonic_nanoseconds();
}

void WaitTotals::end() { nanoseconds += monotonic_nanoseconds() - std::exchange(since, 0); }

void WaitTotals::reset_time() {
  nanoseconds = 0;
  if (since != 0) since = monotonic_nanoseconds();
}

int64_t WaitTotals::milliseconds() const {
  const std::chrono::nanoseconds total(nanoseconds + (since == 0 ? 0 : monotonic_nanoseconds() - since));
  return total / std::chrono::milliseconds(1);
}

}  // namespace minispot
