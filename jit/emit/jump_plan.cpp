#include "jit/emit/jump_plan.h"

#include <algorithm>

namespace minispot::lir {
namespace {

// A signed byte, less some room: spans are measured from a jump's start, and the processor counts from its end.
constexpr uint32_t kShortReach = 120;
constexpr uint32_t kShortJumpSize = 2;
constexpr uint32_t kNearJumpSize = 5;
constexpr uint32_t kNearConditionalJumpSize = 6;

}  // namespace

void JumpPlan::Tally::add(uint32_t offset, uint32_t amount) {
  entries_.push_back({offset, amount + (entries_.empty() ? 0 : entries_.back().total)});
}

uint32_t JumpPlan::Tally::before(uint32_t offset) const {
  auto after = std::ranges::lower_bound(entries_, offset, {}, &Entry::offset);
  return after == entries_.begin() ? 0 : std::prev(after)->total;
}

void JumpPlan::note_jump(uint32_t start, uint32_t target, bool is_conditional) {
  auto [low, high] = std::minmax(start, target);
  is_short_.push_back(high - low + paddings_.within(low, high + 1) <= kShortReach);
  // The assembler shortens a backward jump by itself.
  if (is_short_.back() || (target <= start && high - low <= kShortReach)) {
    savings_.add(start, (is_conditional ? kNearConditionalJumpSize : kNearJumpSize) - kShortJumpSize);
  }
}

std::optional<uint32_t> JumpPlan::bytes_in_parts(size_t first, size_t end) const {
  if (part_offsets_.empty()) return std::nullopt;
  return part_offsets_[end] - part_offsets_[first] - savings_.within(part_offsets_[first], part_offsets_[end]);
}

uint32_t JumpPlan::bytes_in_fused_jump(size_t index) const {
  if (index >= fused_jumps_.size()) return 0;
  auto [start, end] = fused_jumps_[index];
  return end - start - savings_.within(start, end);
}

}  // namespace minispot::lir
