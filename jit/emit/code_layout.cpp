// Takes jumps off the hot paths, in three ways:
//   - A block with no code is jumped past.
//   - The moves of a branch's likely edge go above the branch when the other edge does not mind.
//   - A jump to a short tail becomes a copy of it. Registers are settled by now, so the copy is the same code again.
//
//     top:  cmp i, n; jge out                 top:  cmp i, n; jge out
//     body: ...                      =>       body: ...
//           jmp top                                 cmp i, n; jl body
//
// A longer tail is copied if it ends in a table switch, which gives each case of an interpreter's loop its own
// dispatch.
#include "jit/emit/code_layout.h"

#include <algorithm>

#include "jit/lir/operands.h"

namespace minispot::lir {
namespace {

// In instructions.
constexpr int kLongestTail = 4;
constexpr int kLongestDispatch = 14;
// A jump is worth a copy if it brings this share of its target's runs.
constexpr double kTailShare = 0.25;
constexpr double kDispatchShare = 0.01;
constexpr double kWarmFrequency = 0.1;
// A loop is aligned if its top runs this many times for each time that the padding does, or the method's entry.
constexpr double kAlignedLoopTrips = 4;
// A further jump back belongs to the loop if it runs this often for each of those before it.
constexpr double kLoopEndShare = 0.25;

bool is_only_a_jump(const Block& block) { return block.first->is(Op::Jump); }

const Block* likeliest_successor(const Block& block) {
  return *std::ranges::max_element(block.successors, {}, &Block::frequency);
}

// Of a block's runs, those that go on to `successor`.
double share_of_edge(const Block& block, const Block& successor) {
  return block.successors.size() == 1 || successor.frequency >= block.frequency ? 1
                                                                                : successor.frequency / block.frequency;
}

}  // namespace

CodeLayout::CodeLayout(const Allocation& allocation, bool optimizes)
    : allocation_(allocation), facts_(allocation.graph.block_count) {
  const auto& blocks = allocation.graph.blocks;
  for (const Block* block : blocks) facts_[block->id].stands_for = block;
  for (size_t i = 0; optimizes && i + 1 < blocks.size(); i++) {
    facts_[blocks[i]->id].guards_loop = jumps_to_loop_test(*blocks[i], blocks[i + 1]);
  }
  for (const Block* block : blocks) {
    if (block->last->is(Op::Branch)) hoist_moves(*block);
  }
  skip_empty_blocks();
  if (!optimizes) return;
  copy_tails();
  find_hot_loops();
}

bool CodeLayout::jumps_to_loop_test(const Block& block, const Block* next) const {
  if (!block.last->is(Op::Jump) || block.frequency < kWarmFrequency) return false;
  const Block* header = block.successors.front();
  return header != next && allocation_.liveness(header).is_loop_header && !allocation_.is_back_edge(&block, header) &&
         tail_to_copy(header).size() == 1;
}

bool CodeLayout::is_needless(const Move& move) const {
  if (move.from != kInMemory || move.to != kInMemory) return move.from == move.to;
  return !is_rematerializable(move.source) &&
         allocation_.step(move.source).slot_offset == allocation_.step(move.target).slot_offset;
}

void CodeLayout::hoist_moves(const Block& branching) {
  const Block* likely = likeliest_successor(branching);
  const Block* other = branching.successors[likely == branching.successors[0] ? 1 : 0];
  if (!is_only_a_jump(*likely) || facts_[likely->id].guards_loop || branching.last->input(0)->is(Op::IsSubtype)) return;
  std::span<const Move> moves = allocation_.step(likely->last).moves;
  RegisterSet needed = 0;
  for (const LiveValue& live : allocation_.liveness(other).live_in) needed |= set_of(live.place);
  facts_[likely->id].are_moves_hoisted = std::ranges::all_of(moves, [&](const Move& move) {
    return is_needless(move) || (move.to != kInMemory && (needed & set_of(move.to)) == 0);
  });
}

bool CodeLayout::has_code(const Block& block) const {
  if (!is_only_a_jump(block) || block.predecessors.empty() || facts_[block.id].guards_loop) return true;
  if (are_moves_hoisted(&block)) return false;
  return std::ranges::any_of(block.phis, [&](Value phi) { return allocation_.step(phi).is_stored_at_definition; }) ||
         !std::ranges::all_of(allocation_.step(block.last).moves, [&](const Move& move) { return is_needless(move); });
}

// Each block points at one that had code when it was looked at, so an empty cycle keeps its last member.
void CodeLayout::skip_empty_blocks() {
  auto resolve = [&](const Block* block) {
    while (target_for(block) != block) block = target_for(block);
    return block;
  };
  for (size_t i = allocation_.order.size(); i-- > 0;) {
    const Block* block = allocation_.order[i];
    if (!has_code(*block)) facts_[block->id].stands_for = resolve(block->successors.front());
  }
  for (const Block* block : allocation_.graph.blocks) {
    facts_[block->id].stands_for = resolve(block);
    if (target_for(block) == block) parts_.push_back({block, block->frequency});
  }
}

// Empty if no tail is short enough.
std::vector<const Block*> CodeLayout::tail_to_copy(const Block* start) const {
  std::vector<const Block*> tail;
  size_t short_tail_blocks = 0;
  int length = 0;
  for (const Block* block = start;; block = target_for(likeliest_successor(*block))) {
    for (const Instruction* at = block->first; at != nullptr && length <= kLongestDispatch; at = at->next) {
      bool is_bulky = has_any(at->op, Safepoint) && !at->is(Op::Poll);
      length += is_bulky ? kLongestDispatch + 1 : 1;
    }
    if (length > kLongestDispatch) break;
    tail.push_back(block);
    if (block->last->is(Op::TableSwitch)) return tail;
    bool ends_well = block->last->is(Op::Branch) || block->last->is(Op::Return);
    if (ends_well && length <= kLongestTail && short_tail_blocks == 0) short_tail_blocks = tail.size();
    if (block->successors.empty()) break;
  }
  tail.resize(short_tail_blocks);
  return tail;
}

void CodeLayout::copy_tails() {
  const std::vector<Part> originals = std::exchange(parts_, {});
  for (size_t i = 0; i < originals.size(); i++) {
    const Block& from = *parts_.emplace_back(originals[i]).block;
    if (!from.last->is(Op::Jump) || from.frequency < kWarmFrequency) continue;
    const Block* target = target_for(from.successors.front());
    if (i + 1 < originals.size() && originals[i + 1].block == target) continue;
    const std::vector<const Block*> tail = tail_to_copy(target);
    if (tail.empty()) continue;
    double least_share = tail.back()->last->is(Op::TableSwitch) ? kDispatchShare : kTailShare;
    if (from.frequency < target->frequency * least_share && !facts_[from.id].guards_loop) continue;
    for (const Block* block : tail) parts_.push_back({block, from.frequency, /*is_copy=*/true});
  }
}

void CodeLayout::find_hot_loops() {
  std::vector<size_t> positions(facts_.size());
  for (size_t i = 0; i < parts_.size(); i++) {
    if (!parts_[i].is_copy) positions[parts_[i].block->id] = i;
  }
  std::vector<double> from_above(parts_.size(), parts_.front().frequency);
  std::vector<double> from_below(parts_.size());
  for (size_t i = 0; i < parts_.size(); i++) {
    const Block& block = *parts_[i].block;
    if (block.last->is(Op::TableSwitch)) continue;
    for (const Block* successor : block.successors) {
      const Block* target = target_for(successor);
      double frequency = parts_[i].frequency * share_of_edge(block, *successor);
      if (i + 1 < parts_.size() && parts_[i + 1].block == target) {
        from_above[i + 1] = std::max(from_above[i + 1], frequency);
      } else if (positions[target->id] <= i) {
        size_t top = positions[target->id];
        if (frequency >= from_below[top] * kLoopEndShare) parts_[top].loop_end = i + 1;
        from_below[top] += frequency;
      }
    }
  }
  for (size_t i = 0; i < parts_.size(); i++) {
    if (from_below[i] < from_above[i] * kAlignedLoopTrips) parts_[i].loop_end = 0;
  }
}

}  // namespace minispot::lir
