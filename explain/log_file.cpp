#include "explain/log_file.h"

#include <unistd.h>

#include <cerrno>

namespace minispot {
namespace {

const auto start_time = std::chrono::steady_clock::now();

}  // namespace

void LogFile::write(std::string_view text) {
  const std::lock_guard guard(mutex_);
  while (!text.empty()) {
    const ssize_t written = ::write(descriptor_, text.data(), text.size());
    if (written < 0 && errno != EINTR) return;  // A log that cannot be written must not stop the program.
    if (written > 0) text.remove_prefix(written);
  }
}

std::chrono::duration<double, std::milli> uptime() { return std::chrono::steady_clock::now() - start_time; }

}  // namespace minispot
