// Finds the jumps that can be short, and the sizes of loops. The code is emitted twice: a trial with near jumps
// measures their spans, and a span only shrinks in the second pass, but for padding, which is counted at its largest.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace minispot::lir {

class JumpPlan {
 public:
  // The trial calls each of these in the order of emission, and notes the jumps last.
  void note_part(uint32_t offset) { part_offsets_.push_back(offset); }
  void note_padding(uint32_t offset, uint32_t most_bytes) { paddings_.add(offset, most_bytes); }
  void note_fused_jump(uint32_t start, uint32_t end) { fused_jumps_.emplace_back(start, end); }
  void note_jump(uint32_t start, uint32_t target, bool is_conditional);

  bool is_short(size_t jump) const { return jump < is_short_.size() && is_short_[jump]; }
  // Of the parts from `first` up to `end`, without padding. Null if there was no trial.
  std::optional<uint32_t> bytes_in_parts(size_t first, size_t end) const;
  // Zero for one in the slow paths, which the trial leaves out.
  uint32_t bytes_in_fused_jump(size_t index) const;

 private:
  // Amounts at rising offsets.
  class Tally {
   public:
    void add(uint32_t offset, uint32_t amount);
    uint32_t within(uint32_t start, uint32_t end) const { return before(end) - before(start); }

   private:
    struct Entry {
      uint32_t offset;
      uint32_t total;  // of this one and those before
    };

    uint32_t before(uint32_t offset) const;

    std::vector<Entry> entries_;
  };

  std::vector<uint32_t> part_offsets_;
  std::vector<std::pair<uint32_t, uint32_t>> fused_jumps_;
  Tally paddings_;
  Tally savings_;
  std::vector<bool> is_short_;
};

}  // namespace minispot::lir
