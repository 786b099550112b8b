// Finds the jumps that can be short. The code is emitted twice: a trial with near jumps measures their spans, and a
// span only shrinks in the second pass, but for padding, which is counted at its largest.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace minispot::lir {

class JumpPlan {
 public:
  void note_padding(uint32_t offset, uint32_t most_bytes) {
    paddings_.push_back({offset, most_bytes + (paddings_.empty() ? 0 : paddings_.back().total)});
  }
  // In the order of emission, after all paddings.
  void note_jump(uint32_t start, uint32_t target) {
    auto [low, high] = std::minmax(start, target);
    is_short_.push_back(high - low + padding_before(high + 1) - padding_before(low) <= kShortReach);
  }
  bool is_short(size_t jump) const { return jump < is_short_.size() && is_short_[jump]; }

 private:
  static constexpr uint32_t kShortReach = 120;

  struct Padding {
    uint32_t offset;
    uint32_t total;  // of this one and those before
  };

  uint32_t padding_before(uint32_t offset) const {
    auto after = std::partition_point(paddings_.begin(), paddings_.end(), [&](Padding p) { return p.offset < offset; });
    return after == paddings_.begin() ? 0 : std::prev(after)->total;
  }

  std::vector<Padding> paddings_;
  std::vector<bool> is_short_;
};

}  // namespace minispot::lir
