// For the threads of a pause, which wait for each other so briefly that going to sleep would cost more.
#pragma once

#include <sched.h>

#include <algorithm>
#include <atomic>

namespace minispot {

// The other thread may be waiting for this one's processor.
inline void spin_until(auto is_done) {
  constexpr int kSpinsBeforeYield = 128;
  for (int spins = 0; !is_done(); spins = std::min(spins + 1, kSpinsBeforeYield)) {
    if (spins == kSpinsBeforeYield) sched_yield();
    __builtin_ia32_pause();
  }
}

class SpinLock {
 public:
  void lock() {
    spin_until([this] { return !is_held_.load(std::memory_order_relaxed) && !is_held_.exchange(true); });
  }
  void unlock() { is_held_.store(false, std::memory_order_release); }

 private:
  std::atomic<bool> is_held_ = false;
};

}  // namespace minispot
