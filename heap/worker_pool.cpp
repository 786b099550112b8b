#include "heap/worker_pool.h"

#include "base/os_thread.h"
#include "heap/spin_lock.h"

namespace minispot {

WorkerPool::~WorkerPool() {
  std::unique_lock lock(mutex_);
  must_end_ = true;
  changed_.notify_all();
  changed_.wait(lock, [this] { return threads_ == 0; });
}

void WorkerPool::run(size_t helpers, FunctionRef<void()> lead, FunctionRef<void()> help) {
  std::unique_lock lock(mutex_);
  while (threads_ < helpers && start_os_thread("Collector", [this] { serve(); })) threads_++;
  help_ = &help;
  open_places_ = helpers;
  lock.unlock();
  for (size_t i = 0; i < helpers; i++) changed_.notify_one();
  lead();
  lock.lock();
  open_places_ = 0;
  help_ = nullptr;
  lock.unlock();
  spin_until([this] { return helping_ == 0; });
}

void WorkerPool::serve() {
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [this] { return must_end_ || open_places_ != 0; });
    if (must_end_) break;
    open_places_--;
    helping_++;
    const FunctionRef<void()> help = *help_;
    lock.unlock();
    help();
    helping_--;
    lock.lock();
  }
  threads_--;
  changed_.notify_all();
}

}  // namespace minispot
