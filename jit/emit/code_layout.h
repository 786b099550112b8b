// The order of the machine code, once the allocator has shown which blocks have any.
#pragma once

#include <vector>

#include "jit/regalloc/allocation.h"

namespace minispot::lir {

class CodeLayout {
 public:
  // A block's code, or a copy of it that stands in place of a jump there.
  struct Part {
    const Block* block;
    double frequency;
    bool is_copy = false;
    size_t loop_end = 0;  // if a hot loop starts here, the index of the part after it
  };

  CodeLayout(const Allocation& allocation, bool optimizes);

  std::span<const Part> parts() const { return parts_; }
  // The block itself, or where it leads if it has no code.
  const Block* target_for(const Block* block) const { return facts_[block->id].stands_for; }
  // Whether the block's moves run before the branch that leads to it.
  bool are_moves_hoisted(const Block* block) const { return facts_[block->id].are_moves_hoisted; }

 private:
  struct Facts {
    const Block* stands_for = nullptr;
    bool are_moves_hoisted = false;
    bool guards_loop = false;  // it enters a loop whose test is at the bottom, and gets a copy of that test
  };

  bool jumps_to_loop_test(const Block& block, const Block* next) const;
  bool is_needless(const Move& move) const;
  void hoist_moves(const Block& branching);
  bool has_code(const Block& block) const;
  void skip_empty_blocks();
  std::vector<const Block*> tail_to_copy(const Block* start) const;
  void copy_tails();
  void find_hot_loops();

  const Allocation& allocation_;
  std::vector<Facts> facts_;
  std::vector<Part> parts_;
};

}  // namespace minispot::lir
