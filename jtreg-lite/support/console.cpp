#include "jtreg-lite/support/console.h"

#include <fmt/core.h>
#include <unistd.h>

#include <atomic>
#include <mutex>
#include <thread>
#include <vector>

namespace minispot::jtreg {
namespace {

constexpr std::string_view kEraseLine = "\r\033[K";
constexpr size_t kProgressWidth = 79;

std::mutex console_mutex;
bool shows_progress = false;

void erase_progress() {
  if (shows_progress) fmt::print(stderr, "{}", kEraseLine);
  shows_progress = false;
}

}  // namespace

void say(std::string_view text) {
  const std::lock_guard lock(console_mutex);
  erase_progress();
  std::fwrite(text.data(), 1, text.size(), stdout);
  std::fflush(stdout);
}

void show_progress(std::string_view line) {
  if (isatty(STDERR_FILENO) == 0) return;
  const std::lock_guard lock(console_mutex);
  erase_progress();
  fmt::print(stderr, "{}", line.substr(0, kProgressWidth));
  shows_progress = true;
}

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
