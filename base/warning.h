// What the VM says when it goes on without something that was asked of it.
#pragma once

#include "base/flags.h"
#include "base/print.h"

namespace minispot {

template <typename... Args>
void warn(fmt::format_string<Args...> format, Args&&... arguments) {
  if (!flags.PrintWarnings) return;
  print_to(flags.DisplayVMOutputToStdout ? stdout : stderr, "minispot: warning: {}\n",
           fmt::vformat(format, fmt::make_format_args(arguments...)));
}

}  // namespace minispot
