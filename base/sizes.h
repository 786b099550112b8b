// Units of memory, and rounding to them.
#pragma once

#include <cstddef>
#include <cstdint>

namespace minispot {

inline constexpr size_t kKiB = 1024;
inline constexpr size_t kMiB = 1024 * kKiB;
inline constexpr size_t kGiB = 1024 * kMiB;
inline constexpr size_t kPageSize = 4 * kKiB;
inline constexpr size_t kCacheLine = 64;

// `alignment` is a power of two.
template <typename T>
constexpr T align_down(T value, size_t alignment) {
  return value & ~static_cast<T>(alignment - 1);
}
template <typename T>
constexpr T align_up(T value, size_t alignment) {
  return align_down(static_cast<T>(value + static_cast<T>(alignment - 1)), alignment);
}

}  // namespace minispot
