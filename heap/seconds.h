// The collector's unit of time. It may be infinite.
#pragma once

#include <chrono>
#include <limits>

namespace minispot {

using Seconds = std::chrono::duration<double>;
using Moment = std::chrono::time_point<std::chrono::steady_clock, Seconds>;

inline constexpr Seconds kForever{std::numeric_limits<double>::infinity()};

inline Moment moment_in(Seconds time) { return Moment::clock::now() + time; }
inline Seconds time_until(Moment deadline) { return deadline - Moment::clock::now(); }
inline bool has_passed(Moment deadline) { return time_until(deadline).count() <= 0; }

}  // namespace minispot
