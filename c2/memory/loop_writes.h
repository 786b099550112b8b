// The memory that a loop may write.
#pragma once

#include <algorithm>
#include <vector>

#include "c2/memory/memory_cell.h"

namespace minispot::c2 {

class LoopWrites {
 public:
  explicit LoopWrites(const Loop& loop) {
    for (const Block* block : loop.blocks) {
      for (const Node* node : block->nodes()) note(node);
    }
  }

  // `cell` is named by values from outside the loop.
  bool includes(const MemoryCell& cell) const {
    return covers(cell.location) || std::ranges::any_of(cells_, [&](const MemoryCell& it) { return it.may_be(cell); });
  }
  // Whether each store that may write it is certain to.
  bool has_no_alias_of(const MemoryCell& cell) const {
    const auto is_alias = [&](const MemoryCell& it) { return it != cell && it.may_be(cell); };
    return !covers(cell.location) && std::ranges::none_of(cells_, is_alias);
  }
  bool is_anything() const { return std::ranges::any_of(locations_, &Location::is_any); }

 private:
  // Further stores count as writing their whole location, which bounds the time for a question.
  static constexpr size_t kMaxCells = 32;

  void note(const Node* node) {
    const Location written = node->writes();
    if (written.is_none() || (!written.is_any() && covers(written)) || is_anything()) return;
    const std::optional<MemoryCell> cell = MemoryCell::of(node);
    if (cell && cells_.size() < kMaxCells) {
      cells_.push_back(*cell);
    } else {
      locations_.push_back(written);
    }
  }

  bool covers(Location location) const {
    return std::ranges::any_of(locations_, [&](Location written) { return written.overlaps(location); });
  }

  std::vector<MemoryCell> cells_;
  std::vector<Location> locations_;
};

}  // namespace minispot::c2
