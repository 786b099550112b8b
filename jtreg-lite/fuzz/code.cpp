#include "jtreg-lite/fuzz/code.h"

#include <algorithm>

#include "jtreg-lite/support/text.h"

namespace minispot::jtreg {
namespace {

constexpr size_t kIndent = 4;

void append_text(const Code& code, std::string& text) {
  text += code.text;
  for (const Code& part : code.parts) append_text(part, text);
}

// The length of the line that `java` starts with. A brace after `=` opens an array's elements, which stay in the line.
size_t line_length(std::string_view java) {
  int depth = 0;
  for (size_t i = 0; i < java.size(); i++) {
    const bool opens_elements = java[i] == '{' && java.substr(0, i).ends_with("= ");
    if (java[i] == '(' || opens_elements || (java[i] == '{' && depth > 0)) {
      depth++;
    } else if (depth > 0) {
      depth -= static_cast<int>(java[i] == ')' || java[i] == '}');
    } else if (java[i] == ';' || java[i] == '{') {
      return i + 1;
    } else if (java[i] == '}') {
      const std::string_view next = trim(java.substr(i + 1));
      if (!next.starts_with("else ") && !next.starts_with("catch ") && !next.starts_with("finally ")) return i + 1;
    }
  }
  return java.size();
}

}  // namespace

std::string text_of(const Code& code) {
  std::string text;
  append_text(code, text);
  return text;
}

std::string lay_out(std::string_view java) {
  std::string lines;
  size_t depth = 0;
  for (java = trim(java); !java.empty();) {
    std::string line(java.substr(0, line_length(java)));
    java = trim(java.substr(line.size()));
    line.erase(std::unique(line.begin(), line.end(), [](char one, char other) { return one == ' ' && other == ' '; }),
               line.end());
    if (line.starts_with('}')) depth--;
    lines.append(depth * kIndent, ' ').append(line).append("\n");
    if (line.ends_with('{')) depth++;
  }
  return lines;
}

}  // namespace minispot::jtreg
