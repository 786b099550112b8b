// How often and how long a thread has waited in one way, for ThreadMXBean.
#pragma once

#include <cstdint>

namespace minispot {

struct WaitTotals {
  void begin();
  void end();
  void reset_time();
  // With the wait that is going on.
  int64_t milliseconds() const;

  int64_t count = 0;
  int64_t nanoseconds = 0;
  int64_t since = 0;  // 0 unless it is waiting.
};

}  // namespace minispot
