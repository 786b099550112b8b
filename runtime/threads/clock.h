// The monotonic clock, and deadlines on it.
#pragma once

#include <cstdint>

namespace minispot {

// A moment on the monotonic clock, in nanoseconds.
using Deadline = int64_t;
inline constexpr Deadline kNoDeadline = INT64_MAX;
int64_t monotonic_nanoseconds();
// These saturate at kNoDeadline.
Deadline deadline_after_nanoseconds(int64_t nanoseconds);
Deadline deadline_after_milliseconds(int64_t milliseconds);

}  // namespace minispot
