// Java text as a tree, so that the shrinker can replace any part of it by another of its kind.
#pragma once

#include <string>
#include <vector>

namespace minispot::jtreg {

struct Code {
  std::string symbol{};  // Of the grammar; empty for plain text.
  std::string text{};    // Comes before the parts.
  std::vector<Code> parts{};
};

std::string text_of(const Code& code);

// Breaks Java that has no comments into lines, and indents them.
std::string lay_out(std::string_view java);

}  // namespace minispot::jtreg
