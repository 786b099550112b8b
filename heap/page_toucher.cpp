#include "heap/page_toucher.h"

#include <sys/mman.h>

#include <sys/resource.h>
#include <unistd.h>
#include <algorithm>
#include <condition_variable>
#include <deque>
#include <mutex>

#include "base/os_thread.h"

namespace minispot {
namespace {

// The system lets nobody map memory meanwhile, so a step is short.
constexpr size_t kStep = 2 * kMiB;

class PageToucher {
 public:
  void add(AddressRange range) {
    const std::lock_guard lock(mutex_);
    is_started_ = is_started_ || start_os_thread("Page toucher", [this] { run(); });
    if (!is_started_) return;
    ranges_.push_back(range);
    changed_.notify_all();
  }

  void stop() {
    std::unique_lock lock(mutex_);
    ranges_.clear();
    changed_.wait(lock, [this] { return !is_touching_; });
  }

  void set_resting(bool is_resting) {
    const std::lock_guard lock(mutex_);
    is_resting_ = is_resting;
    if (has_work()) changed_.notify_all();
  }

 private:
  bool has_work() const { return !ranges_.empty() && !is_resting_; }

  [[noreturn]] void run() {
    // So that it takes no processor from the program.
    constexpr int kNiceness = 5;
    setpriority(PRIO_PROCESS, gettid(), kNiceness);
    std::unique_lock lock(mutex_);
    while (true) {
      changed_.wait(lock, [this] { return has_work(); });
      const AddressRange step = take_step();
      is_touching_ = true;
      lock.unlock();
      madvise(reinterpret_cast<void*>(step.start), step.size, MADV_POPULATE_WRITE);
      lock.lock();
      is_touching_ = false;
      changed_.notify_all();
    }
  }

  AddressRange take_step() {
    AddressRange& range = ranges_.front();
    const AddressRange step{range.start, std::min(range.size, kStep)};
    range = {step.end(), range.size - step.size};
    if (range.size == 0) ranges_.pop_front();
    return step;
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<AddressRange> ranges_;
  bool is_started_ = false;
  bool is_touching_ = false;
  bool is_resting_ = false;
};

PageToucher& toucher() {
  static PageToucher only;
  return only;
}

}  // namespace

void touch_soon(AddressRange range) { toucher().add(range); }
void stop_touching() { toucher().stop(); }
void rest_from_touching(bool rests) { toucher().set_resting(rests); }

}  // namespace minispot
