// The text with which the VM answers a tool.
#pragma once

#include <fmt/core.h>

#include <string>

namespace minispot {

struct Module;

struct Report {
  template <typename... Args>
  void add(fmt::format_string<Args...> format, Args&&... arguments) {
    text += fmt::vformat(format, fmt::make_format_args(arguments...));
  }
  template <typename... Args>
  void line(fmt::format_string<Args...> format, Args&&... arguments) {
    add(format, std::forward<Args>(arguments)...);
    text += '\n';
  }

  std::string text;
};

// "java.base@17.0.15"; empty for an unnamed module.
std::string name_and_version(const Module& module);
// The present moment, in a format of strftime's.
std::string local_time(const char* format);

}  // namespace minispot
