// Builds SSA form where paths meet.
//
//     x = 1; if (c) x = 2;           x = phi(1, 2), since the frames that arrive differ in x
//     while (i < n) i++;             i = phi(i, i + 1), since the loop writes i; n gets no phi
//
// Each edge brings a copy of the frame. A join is parsed once all its forward edges have arrived; an edge that comes
// later only fills in the phis that were opened for it. Dead locals get no phi. HotSpot's C1 builds its graph this way.
#include <algorithm>

#include "c1/parser.h"

namespace minispot::c1 {

Join& Parser::join_of(const FlowBlock& block) {
  Join*& join = joins_[block.id];
  if (join == nullptr) join = arena_.make<Join>(arena_, lir_.new_block(frequency_of(block)));
  return *join;
}

// Brings the frame along every edge that the join's block has gained.
void Parser::arrive(Join& join) {
  if (join.arrivals.size() == join.block->predecessors.size()) return;
  if (join.started_with != nullptr) return arrive_late(join);
  if (join.arrivals.empty() && &join != exception_join_) waiting_joins_++;
  const Join::Arrival* arrival = arena_.make<Join::Arrival>(copy_of(frame_), table_.versions());
  join.arrivals.resize(join.block->predecessors.size(), arrival);
}

void Parser::arrive_late(Join& join) {
  const Frame& header = *join.started_with;
  for (size_t edge = join.arrivals.size(); edge < join.block->predecessors.size(); edge++) {
    auto pass = [&](Value phi, Value value) {
      if (phi == nullptr || !phi->is(Op::Phi) || phi->block != join.block) return;
      lir_.set_phi_input(phi, join.block->predecessors[edge], value);
    };
    for (int i = 0; i < header.top; i++) pass(header.slots[i], frame_.slots[i]);
    for (size_t i = 0; i < header.monitors.size(); i++) pass(header.monitors[i].object, frame_.monitors[i].object);
    join.arrivals.push_back(nullptr);
  }
}

void Parser::start_join(Join& join, const FlowBlock& block) {
  waiting_joins_--;
  lir_.start(join.block);
  if (flow_.has_irreducible_loops()) {
    table_.enter_block_of_unknown_dominator();
  } else {
    table_.enter_block();
  }
  merge(join, liveness_.live_in(block));
  join.started_with = &join.arrivals.front()->frame;
  if (is_entered_late(block)) open_for_late_edges(join, block);
  if (join.counter != nullptr) count(join.counter);
}

void Parser::merge(const Join& join, const BitSet& live) {
  restore(join.arrivals.front()->frame);
  table_.set_versions(join.arrivals.front()->versions);
  if (join.arrivals.size() == 1) return;
  for (const Join::Arrival* arrival : join.arrivals) table_.merge_versions(arrival->versions);
  for (int i = 0; i < frame_.top; i++) {
    const bool is_dead = i < body_.code.max_locals && !live.contains(i);
    frame_.slots[i] = is_dead ? nullptr : merge_values(join, [i](const Frame& frame) { return frame.slots[i]; });
  }
  if (frame_.monitors.empty()) return;
  frame_.monitors = arena_.copy<lir::Monitor>(frame_.monitors);
  for (size_t i = 0; i < frame_.monitors.size(); i++) {
    frame_.monitors[i].object = merge_values(join, [i](const Frame& frame) { return frame.monitors[i].object; });
  }
}

Value Parser::merge_values(const Join& join, FunctionRef<Value(const Frame&)> value_in) {
  Value first = value_in(join.arrivals.front()->frame);
  auto agrees = [&](const Join::Arrival* arrival) { return value_in(arrival->frame) == first; };
  if (std::ranges::all_of(join.arrivals, agrees)) return first;
  Value phi = lir_.phi(join.block, first->type);
  for (size_t i = 0; i < join.arrivals.size(); i++) {
    lir_.set_phi_input(phi, join.block->predecessors[i], value_in(join.arrivals[i]->frame));
  }
  return phi;
}

// Makes a phi of each value that a later edge may change.
void Parser::open_for_late_edges(Join& join, const FlowBlock& block) {
  auto open = [&](Value& value) {
    if (value == nullptr || (value->is(Op::Phi) && value->block == join.block)) return;
    Value phi = lir_.phi(join.block, value->type);
    for (Block* predecessor : join.block->predecessors) lir_.set_phi_input(phi, predecessor, value);
    value = phi;
  };
  const bool keeps_unwritten = !flow_.has_irreducible_loops();
  for (int i = 0; i < body_.code.max_locals; i++) {
    if (!liveness_.live_in(block).contains(i)) local(i) = nullptr;
    if (!keeps_unwritten || block.locals_written_in_loop.contains(i)) open(local(i));
  }
  for (int i = body_.code.max_locals; i < frame_.top; i++) open(frame_.slots[i]);
  frame_.monitors = arena_.copy<lir::Monitor>(frame_.monitors);
  for (lir::Monitor& monitor : frame_.monitors) open(monitor.object);
  table_.note_any_write();
  join.started_with = arena_.make<Frame>(copy_of(frame_));
}

bool Parser::locks_agree(const FlowBlock& target) const {
  const Join* join = joins_[target.id];
  if (join == nullptr || join->arrivals.empty()) return true;
  return join->arrivals.front()->frame.monitors.size() == frame_.monitors.size();
}

}  // namespace minispot::c1
