// Threads that help the collecting thread in a pause. Each starts when it is first wanted.
#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>

#include "base/function_ref.h"

namespace minispot {

class WorkerPool {
 public:
  ~WorkerPool();

  // Runs `lead` on this thread, and `help` on as many of the `helpers` as wake before that returns. So a busy machine
  // holds nothing up, and `lead` must be able to do all of the work.
  void run(size_t helpers, FunctionRef<void()> lead, FunctionRef<void()> help);

 private:
  void serve();

  std::mutex mutex_;
  std::condition_variable changed_;
  const FunctionRef<void()>* help_ = nullptr;
  size_t open_places_ = 0;
  size_t threads_ = 0;
  bool must_end_ = false;
  std::atomic<size_t> helping_ = 0;
};

}  // namespace minispot
