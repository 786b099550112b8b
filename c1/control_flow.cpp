#include "c1/control_flow.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "c1/checks.h"

namespace minispot::c1 {

ControlFlow::ControlFlow(Scope& scope, const MethodFlow& loops)
    : scope_(scope), loops_(loops), joins_(scope.arena.make_array<Join*>(scope.flow.blocks().size())) {}

// One round reaches every block, unless a loop is irreducible.
void ControlFlow::for_each_block(FunctionRef<void()> parse) {
  auto parse_from = [&](const FlowBlock& first) {
    for (scope_.block = &first; scope_.block != nullptr; scope_.block = std::exchange(next_in_same_block_, nullptr)) {
      parse();
    }
  };
  const FlowBlock& entry = scope_.flow.entry();
  is_entered_late(entry) ? jump_to(entry) : parse_from(entry);
  while (waiting_joins_ != 0) {
    for (const FlowBlock* block : scope_.flow.ordered()) {
      Join* join = joins_[block->id];
      if (join == nullptr || !join->is_reached() || join->is_merged()) continue;
      start_join(*join, *block);
      parse_from(*block);
    }
  }
}

double ControlFlow::frequency_of(const FlowBlock& block) const {
  constexpr double kTripsOfALoop = 8;
  constexpr int kDeepestWeightedLoop = 6;
  if (entry_frequency_ <= kColdFrequency) return kColdFrequency;
  if (BytecodeCursor(scope_.body.code.bytecode(), block.last_bci).op() == Bytecode::athrow) return kColdFrequency;
  const int depth = std::min(loops_.blocks()[block.id].loop_depth, kDeepestWeightedLoop);
  return depth == 0 ? entry_frequency_ : entry_frequency_ * std::pow(kTripsOfALoop, depth);
}

// Whether an edge may come to the block after it is parsed. Around an irreducible loop no order rules that out, since a
// folded branch can cut off the way in that the order counted on.
bool ControlFlow::is_entered_late(const FlowBlock& block) const {
  return block.is_loop_header || scope_.flow.has_irreducible_loops();
}

bool ControlFlow::has_one_edge(const FlowBlock& block) const {
  return block.predecessor_count == 1 && !block.is_handler && !is_entered_late(block);
}

Join& ControlFlow::join_of(const FlowBlock& block) {
  Join*& join = joins_[block.id];
  if (join == nullptr) join = scope_.arena.make<Join>(lir_, scope_.table, frequency_of(block));
  return *join;
}

void ControlFlow::arrive(Join& join) {
  const bool was_reached = join.is_reached();
  join.arrive(scope_.frame);
  if (join.is_reached() && !was_reached) waiting_joins_++;
}

void ControlFlow::start_join(Join& join, const FlowBlock& block) {
  waiting_joins_--;
  lir_.start(join.block);
  const bool is_reducible = !scope_.flow.has_irreducible_loops();
  is_reducible ? scope_.table.enter_block() : scope_.table.enter_block_of_unknown_dominator();
  const BitSet& live = scope_.liveness.live_in(block);
  join.merge(scope_.frame, live);
  if (is_entered_late(block)) {
    join.open_for_late_edges(scope_.frame, live, is_reducible ? &block.locals_written_in_loop : nullptr);
  }
  if (join.counter != nullptr) scope_.count(join.counter);
}

// An edge that counts, polls or deoptimizes gets a block of its own, which close_edge fills.
Edge ControlFlow::open_edge(const FlowBlock& target, const uint32_t* counter) {
  Join& join = join_of(target);
  if (has_one_edge(target)) join.counter = std::exchange(counter, nullptr);
  const bool has_work = counter != nullptr || target.start <= scope_.at.bci() || !join.accepts(scope_.frame);
  if (!has_work) return {&target, join.block, nullptr};
  return {&target, lir_.new_block(std::min(scope_.paths.frequency(), join.block->frequency)), counter};
}

void ControlFlow::close_edge(const Edge& edge) {
  Join& join = join_of(*edge.target);
  if (edge.block == join.block) return arrive(join);
  if (edge.block->predecessors.empty()) return;
  scope_.paths.start(edge.block);
  cross_edge(*edge.target, edge.counter);
  jump_to(*edge.target);
}

// Back edges are those of the bytecode, as in the interpreter, whose OSR entries they lead to.
void ControlFlow::cross_edge(const FlowBlock& target, const uint32_t* counter) {
  if (counter != nullptr) scope_.count(counter);
  if (target.start > scope_.at.bci()) return;
  const HeatCounters* heat = scope_.heat;
  if (heat != nullptr && scope_.is_root())
    return lir_.count_back_edge(&heat->back_edges, scope_.state_at(target.start));
  if (heat != nullptr) scope_.count_down(heat->back_edges);
  lir_.poll(scope_.state_at(target.start));
}

// Goes on in the same LIR block if no other path can come to the target.
void ControlFlow::go_to(const FlowBlock& target, const uint32_t* counter) {
  cross_edge(target, counter);
  const bool is_only_path = has_one_edge(target) || (waiting_joins_ == 0 && !is_entered_late(target));
  const bool handlers_come_next = scope_.is_root() && scope_.pads.are_open();
  if (is_only_path && !handlers_come_next && frequency_of(target) == scope_.paths.frequency()) {
    next_in_same_block_ = &target;
  } else {
    jump_to(target);
  }
}

void ControlFlow::jump_to(const FlowBlock& target) {
  Join& join = join_of(target);
  if (!join.accepts(scope_.frame)) return leave_to_interpreter(scope_, scope_.state_at(target.start));
  lir_.jump(join.block);
  arrive(join);
}

void ControlFlow::return_to_caller(Value result) {
  returns_.push_back({lir_.current(), result, scope_.table.versions()});
  const bool is_only_return = returns_.size() == 1 && waiting_joins_ == 0;
  if (is_only_return && scope_.paths.frequency() == entry_frequency_) return;
  if (after_returns_ == nullptr) after_returns_ = lir_.new_block(entry_frequency_);
  lir_.jump(after_returns_);
}

Value ControlFlow::merge_returns() {
  if (returns_.empty()) return nullptr;
  if (after_returns_ != nullptr) scope_.paths.start(after_returns_);
  scope_.table.set_versions(returns_.front().versions);
  for (const Return& one : returns_) scope_.table.merge_versions(one.versions);
  Value first = returns_.front().result;
  if (first == nullptr || returns_.size() == 1) return first;
  Value phi = lir_.phi(after_returns_, first->type);
  for (const Return& one : returns_) lir_.set_phi_input(phi, one.from, one.result);
  return scope_.facts.note_source(phi, {.method = &scope_.method});
}

}  // namespace minispot::c1
