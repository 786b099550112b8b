#include "runtime/threads/futex.h"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <climits>
#include <ctime>

namespace minispot {

void futex_wait(const std::atomic<int32_t>& word, int32_t expected, Deadline deadline) {
  constexpr int64_t kNanosecondsPerSecond = 1'000'000'000;
  const timespec moment{deadline / kNanosecondsPerSecond, deadline % kNanosecondsPerSecond};
  const timespec* timeout = deadline == kNoDeadline ? nullptr : &moment;
  syscall(SYS_futex, &word, FUTEX_WAIT_BITSET_PRIVATE, expected, timeout, nullptr, FUTEX_BITSET_MATCH_ANY);
}

void futex_wake_all(const std::atomic<int32_t>& word) { syscall(SYS_futex, &word, FUTEX_WAKE_PRIVATE, INT_MAX); }

}  // namespace minispot
