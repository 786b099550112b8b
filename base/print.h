// The VM's own messages. A stream that is full or closed loses them, and the program goes on.
#pragma once

#include <fmt/core.h>

#include <cstdio>

namespace minispot {

template <typename... Args>
void print_to(std::FILE* stream, fmt::format_string<Args...> format, Args&&... arguments) {
  const std::string text = fmt::vformat(format, fmt::make_format_args(arguments...));
  std::fwrite(text.data(), 1, text.size(), stream);
}

}  // namespace minispot
