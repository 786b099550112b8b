// The order of blocks, the work on an edge, and the small branches within one instruction.
#include <algorithm>
#include <cmath>

#include "base/compile_events.h"
#include "c1/parser.h"

namespace minispot::c1 {
namespace {

constexpr double kTripsOfALoop = 8;
constexpr int kDeepestWeightedLoop = 6;

}  // namespace

// One round reaches every block, unless a loop is irreducible.
void Parser::parse_blocks() {
  if (is_entered_late(flow_.entry())) {
    jump_to(flow_.entry());
  } else {
    parse_block(flow_.entry());
  }
  while (waiting_joins_ != 0) {
    for (const FlowBlock* block : flow_.ordered()) {
      Join* join = joins_[block->id];
      if (join == nullptr || join->arrivals.empty() || join->started_with != nullptr) continue;
      start_join(*join, *block);
      parse_block(*block);
    }
  }
}

// Also parses the bytecode blocks that go on in the same LIR block.
void Parser::parse_block(const FlowBlock& block) {
  block_ = &block;
  while (block_ != nullptr) {
    parse_instructions();
    block_ = std::exchange(next_in_same_block_, nullptr);
  }
}

void Parser::parse_instructions() {
  for (at_ = BytecodeCursor(body_.code.bytecode(), block_->start);; at_.advance()) {
    begin_instruction();
    if (may_leak_locks()) {
      leave_to_interpreter(state_before());
    } else {
      parse_instruction();
    }
    if (lir_.current() == nullptr || at_.bci() == block_->last_bci) break;
  }
  const bool runs_on = lir_.current() != nullptr && !is_branch(at_.op()) && falls_through(at_.op());
  if (runs_on) go_to(*block_->successors.front());
  if (exception_join_ != nullptr) dispatch_exceptions();
}

void Parser::begin_instruction() {
  top_before_ = frame_.top;
  expects_exception_ = expects_exception();
  state_before_ = state_in_call_ = position_ = nullptr;
  if (!wants<CodeEmitted>()) return;
  source_position_ = arena_.make<lir::SourcePosition>(&body_, at_.bci(), caller_ ? caller_->source_position_ : nullptr);
  lir_.set_position(source_position_);
}

double Parser::frequency_of(const FlowBlock& block) const {
  if (entry_frequency_ <= kColdFrequency) return kColdFrequency;
  if (BytecodeCursor(body_.code.bytecode(), block.last_bci).op() == Bytecode::athrow) return kColdFrequency;
  const int depth = std::min(loops_->blocks()[block.id].loop_depth, kDeepestWeightedLoop);
  return depth == 0 ? entry_frequency_ : entry_frequency_ * std::pow(kTripsOfALoop, depth);
}

// Whether an edge may come to the block after it is parsed. Around an irreducible loop no order rules that out, since a
// folded branch can cut off the way in that the order counted on.
bool Parser::is_entered_late(const FlowBlock& block) const {
  return block.is_loop_header || flow_.has_irreducible_loops();
}

bool Parser::has_one_edge(const FlowBlock& block) const {
  return block.predecessor_count == 1 && !block.is_handler && !is_entered_late(block);
}

// Before the branch. An edge that counts, polls or deoptimizes gets a block of its own, which close_edge fills.
Edge Parser::open_edge(const FlowBlock& target, const uint32_t* counter) {
  Join& join = join_of(target);
  if (has_one_edge(target)) join.counter = std::exchange(counter, nullptr);
  const bool has_work = counter != nullptr || target.start <= at_.bci() || !locks_agree(target);
  if (!has_work) return {&target, join.block, nullptr};
  return {&target, lir_.new_block(std::min(lir_.current()->frequency, join.block->frequency)), counter};
}

// After the branch. The frame is still the branch's.
void Parser::close_edge(const Edge& edge) {
  Join& join = join_of(*edge.target);
  if (edge.block == join.block) return arrive(join);
  if (edge.block->predecessors.empty()) return;
  start(edge.block);
  cross_edge(*edge.target, edge.counter);
  jump_to(*edge.target);
}

// Back edges are those of the bytecode, as in the interpreter, whose OSR entries they lead to.
void Parser::cross_edge(const FlowBlock& target, const uint32_t* counter) {
  if (counter != nullptr) count(counter);
  if (target.start > at_.bci()) return;
  if (heat_ != nullptr && caller_ == nullptr) return lir_.count_back_edge(&heat_->back_edges, state_at(target.start));
  if (heat_ != nullptr) count_down(heat_->back_edges);
  lir_.poll(state_at(target.start));
}

// Goes on in the same LIR block if no other path can come to the target.
void Parser::go_to(const FlowBlock& target, const uint32_t* counter) {
  cross_edge(target, counter);
  const bool is_only_path = has_one_edge(target) || (waiting_joins_ == 0 && !is_entered_late(target));
  if (is_only_path && exception_join_ == nullptr && frequency_of(target) == lir_.current()->frequency) {
    next_in_same_block_ = &target;
  } else {
    jump_to(target);
  }
}

void Parser::jump_to(const FlowBlock& target) {
  if (!locks_agree(target)) return leave_to_interpreter(state_at(target.start));
  Join& join = join_of(target);
  lir_.jump(join.block);
  arrive(join);
}

void Parser::start(Block* block) {
  lir_.start(block);
  table_.enter_block();
}

// if (test) emit(), out of line.
void Parser::rarely(Value test, FunctionRef<void()> emit) {
  if (test->is_constant(0)) return;
  if (test->is(Op::Constant)) return emit();
  Block* rare = lir_.new_block(kColdFrequency);
  Block* done = new_block();
  lir_.branch(test, rare, done);
  start(rare);
  emit();
  lir_.jump(done);
  start(done);
}

// The result of `emit`, which is skipped for a null `object`. With no `if_null` there is no result.
Value Parser::unless_null(Value object, Value if_null, FunctionRef<Value()> emit) {
  if (object->is_constant(0)) return if_null;
  if (facts_.is_non_null(object)) return emit();
  Block* tested = lir_.current();
  Block* non_null = new_block();
  Block* done = new_block();
  lir_.branch(fold_.is_zero(object), done, non_null);
  start(non_null);
  Value result = emit();
  Block* emitted = lir_.current();
  lir_.jump(done);
  start(done);
  if (if_null == nullptr) return nullptr;
  Value phi = lir_.phi(done, result->type);
  lir_.set_phi_input(phi, tested, if_null);
  lir_.set_phi_input(phi, emitted, result);
  return phi;
}

}  // namespace minispot::c1
