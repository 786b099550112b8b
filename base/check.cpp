#include "base/check.h"

#include <cstdio>
#include <cstdlib>

#include "base/crash_reason.h"
#include "base/print.h"

namespace minispot {

void crash_because(const std::string& reason) {
  crash_reason = reason.c_str();
  print_to(stderr, "minispot: {}\n", reason);
  std::abort();
}

void fatal_error(fmt::string_view format, fmt::format_args arguments) {
  crash_because("internal error: " + fmt::vformat(format, arguments));
}

void check_failed(const char* condition, const char* file, int line) {
  fatal("{}:{}: check failed: {}", file, line, condition);
}

}  // namespace minispot
