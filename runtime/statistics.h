// Totals since the VM started, which java.lang.management reports.
#pragma once

#include <atomic>
#include <cstdint>

#include "runtime/threads/clock.h"

namespace minispot {

struct Statistics {
  int64_t uptime_nanoseconds() const { return monotonic_nanoseconds() - start_nanoseconds; }

  int64_t start_milliseconds = milliseconds_since_epoch();
  int64_t start_nanoseconds = monotonic_nanoseconds();

  std::atomic<int64_t> threads_started = 0;
  std::atomic<int32_t> live_threads = 0;
  std::atomic<int32_t> peak_threads = 0;
  std::atomic<int64_t> bytes_allocated_by_ended_threads = 0;
  std::atomic<int64_t> compile_nanoseconds = 0;
};

inline Statistics statistics;

}  // namespace minispot
