#include "jtreg-lite/support/console.h"

#include <fmt/core.h>
#include <unistd.h>

#include <mutex>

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

}  // namespace minispot::jtreg
