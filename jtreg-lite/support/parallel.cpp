#include "jtreg-lite/support/parallel.h"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <thread>
#include <vector>

namespace minispot::jtreg {

void in_parallel(size_t count, int jobs, const std::function<void(size_t)>& work) {
  std::atomic<size_t> next = 0;
  std::once_flag has_failed;
  std::exception_ptr failure;
  auto take_work = [&] {
    try {
      for (size_t index = next++; index < count; index = next++) work(index);
    } catch (...) {
      next = count;
      std::call_once(has_failed, [&] { failure = std::current_exception(); });
    }
  };
  std::vector<std::thread> threads;
  while (threads.size() < std::min<size_t>(jobs, count)) threads.emplace_back(take_work);
  for (std::thread& thread : threads) thread.join();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace minispot::jtreg
