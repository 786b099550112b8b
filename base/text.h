// Small jobs on text that the standard library lacks.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace minispot {

// Keeps empty parts: "a::b" has three, and "" has one.
inline std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (size_t start = 0; start <= text.size();) {
    const size_t end = std::min(text.find(separator, start), text.size());
    parts.push_back(text.substr(start, end - start));
    start = end + 1;
  }
  return parts;
}

template <typename Parts>
std::string join(const Parts& parts, std::string_view separator) {
  std::string text;
  bool is_first = true;
  for (const auto& part : parts) {
    if (!is_first) text += separator;
    text += part;
    is_first = false;
  }
  return text;
}

}  // namespace minispot
