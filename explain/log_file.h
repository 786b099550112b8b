// Where a log goes.
#pragma once

#include <chrono>
#include <mutex>
#include <string_view>

namespace minispot {

// Nothing is buffered, so a crash keeps all that came before it.
class LogFile {
 public:
  explicit LogFile(int descriptor) : descriptor_(descriptor) {}

  void write(std::string_view text);

 private:
  std::mutex mutex_;
  int descriptor_;
};

// Since the process started.
std::chrono::duration<double, std::milli> uptime();

}  // namespace minispot
