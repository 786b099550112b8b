// As much of a Java file's structure as the runner needs, read without a compiler.
#pragma once

#include <set>

#include "jtreg-lite/support/text.h"

namespace minispot::jtreg {

struct Comment {
  std::string text{};  // Without its delimiters.
  int line = 0;
  bool is_block = false;
  std::string method{};  // The one declared right after it, as "p.Outer$Inner::name"; or empty.
};

struct JavaSource {
  explicit JavaSource(std::string_view text);

  // "p.Name", for the class of that name if there is one, and otherwise for the first.
  std::string main_class(const std::string& file_stem) const;

  std::string package;
  Words top_level_classes;
  std::vector<Comment> comments;
};

// All that look like identifiers, in comments and strings too.
std::set<std::string> identifiers_in(std::string_view text);

}  // namespace minispot::jtreg
