#include "heap/background_work.h"

#include "base/os_thread.h"

namespace minispot {

BackgroundWork::BackgroundWork(std::string name, std::function<bool()> has_work, std::function<void()> step)
    : name_(std::move(name)), has_work_(std::move(has_work)), step_(std::move(step)) {}

void BackgroundWork::end() {
  is_held_ = true;
  std::unique_lock lock(mutex_);
  must_end_ = true;
  changed_.notify_all();
  changed_.wait(lock, [this] { return !is_running_; });
}

void BackgroundWork::lock() {
  is_held_ = true;
  mutex_.lock();
}

void BackgroundWork::unlock() {
  is_held_ = false;
  const bool has_work = has_work_();
  if (has_work && !is_running_) is_running_ = start_os_thread(name_, [this] { run(); });
  mutex_.unlock();
  if (has_work) changed_.notify_all();
}

void BackgroundWork::run() {
  std::unique_lock lock(mutex_);
  while (!must_end_) {
    if (!is_held_ && has_work_()) {
      step_();
    } else {
      changed_.wait(lock);
    }
  }
  is_running_ = false;
  changed_.notify_all();
}

}  // namespace minispot
