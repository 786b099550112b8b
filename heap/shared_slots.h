// The slots that a young collection's threads have put aside, and the way that they agree that none are left.
//
// Each thread works from a short stack of its own. It moves the older half here when that is full, or when another
// thread is idle. In a depth-first walk the oldest entries stand for the most work, so that is seldom needed.
#pragma once

#include <algorithm>
#include <mutex>
#include <span>

#include "heap/object.h"
#include "heap/spin_lock.h"

namespace minispot {

class alignas(64) SharedSlots {
 public:
  explicit SharedSlots(Ref** storage) : storage_(storage) {}

  bool is_wanted() const { return idle_.load(std::memory_order_relaxed) != 0 && is_empty(); }

  void give(std::span<Ref* const> slots) {
    const std::lock_guard lock(lock_);
    std::ranges::copy(slots, storage_ + count_);
    count_.store(count_ + slots.size(), std::memory_order_relaxed);
  }
  // Returns how many it has put into `buffer`. It leaves a share for each idle thread.
  size_t take(std::span<Ref*> buffer) {
    if (is_empty()) return 0;
    const std::lock_guard lock(lock_);
    return take_locked(buffer);
  }

  // The first thread is at work from the start. Another must join, and fails if it comes too late.
  bool join() {
    const std::lock_guard lock(lock_);
    if (!is_over_) joined_++;
    return !is_over_;
  }
  // For a thread that has run out of work. Returns 0 once all have.
  size_t wait_and_take(std::span<Ref*> buffer) {
    std::unique_lock lock(lock_);
    while (is_empty()) {
      if (idle_ + 1 == joined_) is_over_ = true;
      if (is_over_) return 0;
      idle_++;
      lock.unlock();
      spin_until([this] { return !is_empty() || is_over_; });
      lock.lock();
      idle_--;
    }
    return take_locked(buffer);
  }

 private:
  bool is_empty() const { return count_.load(std::memory_order_relaxed) == 0; }
  size_t take_locked(std::span<Ref*> buffer) {
    const size_t taken = std::min(buffer.size(), (count_ + idle_) / (idle_ + 1));
    count_.store(count_ - taken, std::memory_order_relaxed);
    std::copy_n(storage_ + count_, taken, buffer.data());
    return taken;
  }

  SpinLock lock_;
  Ref** const storage_;
  std::atomic<size_t> count_ = 0;
  std::atomic<size_t> idle_ = 0;
  std::atomic<bool> is_over_ = false;
  size_t joined_ = 1;
};

}  // namespace minispot
