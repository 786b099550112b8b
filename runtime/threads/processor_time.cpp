#include "runtime/threads/processor_time.h"

#include <chrono>
#include <ctime>

#include "runtime/threads/java_thread.h"

namespace minispot {
namespace {

// Linux's encoding, from its MAKE_THREAD_CPUCLOCK. pthread_getcpuclockid would give the total alone.
clockid_t clock_of(const JavaThread& thread, CpuClock clock) {
  constexpr int kIsPerThread = 4;
  constexpr int kIdShift = 3;
  return (~thread.os_id << kIdShift) | kIsPerThread | static_cast<int>(clock);
}

}  // namespace

int64_t processor_time(const JavaThread& thread, CpuClock clock) {
  if (thread.os_id == 0) return 0;  // It has not begun to run.
  timespec time = {};
  if (clock_gettime(clock_of(thread, clock), &time) != 0) return -1;
  return (std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec)).count();
}

}  // namespace minispot
