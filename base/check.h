// How the VM stops when it finds itself wrong. Faults of the user's program or input never come here.
#pragma once

#include <fmt/core.h>

namespace minispot {

[[noreturn]] void fatal_error(fmt::string_view format, fmt::format_args arguments);
[[noreturn]] void check_failed(const char* condition, const char* file, int line);

// Prints the message and aborts, which brings up the crash report.
template <typename... Args>
[[noreturn]] void fatal(fmt::format_string<Args...> format, Args&&... arguments) {
  fatal_error(format, fmt::make_format_args(arguments...));
}

#ifdef NDEBUG
inline constexpr bool kCheckedBuild = false;
#else
inline constexpr bool kCheckedBuild = true;
#endif

}  // namespace minispot

// Holds in every build.
#define GUARANTEE(condition) ((condition) ? void(0) : ::minispot::check_failed(#condition, __FILE__, __LINE__))
// Evaluated in checked builds only.
#define ASSERT(condition) GUARANTEE(!::minispot::kCheckedBuild || (condition))
#define UNREACHABLE() ::minispot::check_failed("unreachable", __FILE__, __LINE__)
