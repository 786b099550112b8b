#pragma once

#include <chrono>
#include <ctime>

namespace minispot {

// That the calling thread has spent on a processor, without the waits for one.
inline std::chrono::nanoseconds thread_time() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

}  // namespace minispot
