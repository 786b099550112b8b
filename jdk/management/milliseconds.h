// The VM counts nanoseconds, and the beans report milliseconds.
#pragma once

#include <chrono>
#include <cstdint>

namespace minispot {

inline int64_t whole_milliseconds(int64_t nanoseconds) {
  return std::chrono::duration_cast<std::chrono::milliseconds>(std::chrono::nanoseconds(nanoseconds)).count();
}

}  // namespace minispot
