#include "runtime/statistics.h"

#include <chrono>

#include "runtime/threads/clock.h"

namespace minispot {

Statistics statistics;

Statistics::Statistics()
    : start_milliseconds(std::chrono::system_clock::now().time_since_epoch() / std::chrono::milliseconds(1)),
      start_nanoseconds(monotonic_nanoseconds()) {}

int64_t Statistics::uptime_nanoseconds() const { return monotonic_nanoseconds() - start_nanoseconds; }

}  // namespace minispot
