// Puts a compilation's inlining decisions into the order of its call tree, for PrintInlining.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/optimizer_events.h"

namespace minispot {

class InliningTree {
 public:
  void add(const InlineDecided& decision);
  // In HotSpot's columns. Leaves the tree empty.
  std::string take_text();

 private:
  struct Call {
    std::string text;
    bool inlined = false;
  };

  // A path has the bci and the callee of each call on the way, so a call sorts before those inlined through it.
  using Path = std::vector<std::pair<int, std::string>>;
  std::map<Path, Call> calls_;
};

}  // namespace minispot
