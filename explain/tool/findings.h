// The lines that take the most time and allocate the most bytes, each with the JIT's reason and the cure.
#pragma once

#include "explain/tool/run_log.h"

namespace minispot::explain {

struct Finding {
  double share = 0;
  std::string title;  // "Shop::total line 31", "new Quote, Shop::price line 45"
  std::vector<std::string> notes;
  const StackFrame* frame = nullptr;
  const Compilation* compilation = nullptr;  // That ran most of it, if it is one of the frame's own method.
};

// The heaviest first. What the library does for a line of the user's counts for that line.
std::vector<Finding> hot_lines(const RunLog& log, size_t most);
std::vector<Finding> heavy_allocations(const RunLog& log, size_t most);

}  // namespace minispot::explain
