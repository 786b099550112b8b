// Totals since the VM started, which java.lang.management reports.
#pragma once

#include <atomic>
#include <cstdint>

namespace minispot {

struct Statistics {
  Statistics();

  int64_t uptime_nanoseconds() const;

  int64_t start_milliseconds;  // Since the epoch.
  int64_t start_nanoseconds;   // On the monotonic clock.

  std::atomic<int64_t> threads_started = 0;
  std::atomic<int32_t> live_threads = 0;
  std::atomic<int32_t> peak_threads = 0;
  std::atomic<int64_t> bytes_allocated_by_ended_threads = 0;
  std::atomic<int64_t> compile_nanoseconds = 0;
};

extern Statistics statistics;

}  // namespace minispot
