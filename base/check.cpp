#include "base/check.h"

#include <cstdio>
#include <cstdlib>

#include "base/print.h"

namespace minispot {

void fatal_error(fmt::string_view format, fmt::format_args arguments) {
  print_to(stderr, "minispot: internal error: {}\n", fmt::vformat(format, arguments));
  std::abort();
}

void check_failed(const char* condition, const char* file, int line) {
  fatal("{}:{}: check failed: {}", file, line, condition);
}

}  // namespace minispot
