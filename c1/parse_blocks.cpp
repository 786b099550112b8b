// The frame, the order of blocks, and what happens on an edge and where edges meet.
#include <algorithm>
#include <cmath>

#include "base/compile_events.h"
#include "c1/osr_entry.h"
#include "c1/parser.h"
#include "runtime/code/interpreter_frame.h"

namespace minispot::c1 {
namespace {

constexpr double kTripsOfALoop = 8;
constexpr int kDeepestWeightedLoop = 6;

bool is_wide(Value value) { return value->type == Type::Long || value->type == Type::Double; }

HeatCounters* heat_counters(const Compilation& compilation, Method& method) {
  if (!compilation.counts()) return nullptr;
  return compilation.profiles() ? &profile_of(method).heat : &counters_of(method).heat;
}

}  // namespace

Parser::Parser(Compilation& compilation)
    : Parser(compilation, *compilation.request.method, nullptr, std::max(compilation.request.osr_bci, 0)) {}

Parser::Parser(Compilation& compilation, Method& method, Parser* caller, int entry_bci)
    : compilation_(compilation),
      method_(method),
      caller_(caller),
      flow_(arena_, method.code, entry_bci),
      profile_(compilation.profiles() ? &profile_of(method) : nullptr),
      heat_(heat_counters(compilation, method)),
      joins_(arena_.make_array<Join*>(flow_.blocks().size())),
      at_(method.code.bytecode(), entry_bci) {
  frame_.slots = arena_.make_array<Value>(method.code.max_locals + method.code.max_stack);
  clear_stack();
}

void Parser::set_local(int index, Value value) {
  local(index) = value;
  if (is_wide(value)) local(index + 1) = nullptr;
}

void Parser::push(Value value) {
  frame_.slots[frame_.top++] = value;
  if (is_wide(value)) frame_.slots[frame_.top++] = nullptr;
}

Value Parser::pop(BasicType type) {
  frame_.top -= slots_of(type);
  return frame_.slots[frame_.top];
}

Frame Parser::copy_of(const Frame& frame) const {
  return {arena_.copy<Value>(frame.slots.first(frame.top)), frame.top, frame.monitors};
}

void Parser::restore(const Frame& frame) {
  std::copy_n(frame.slots.begin(), frame.top, frame_.slots.begin());
  frame_.top = frame.top;
  frame_.monitors = frame.monitors;
}

void Parser::parse_method() {
  std::span<Value> arguments = arena_.make_array<Value>(method_.signature.count);
  for (int i = 0; i < std::ssize(arguments); i++) {
    arguments[i] = lir_.parameter(lir::type_of(method_.signature.types[i]));
    facts_.note_source(arguments[i], {.method = &method_, .argument = i});
  }
  method_.is_static() ? note_initialized(*method_.holder) : facts_.note_non_null(arguments[0]);
  enter_method(arguments);
  parse_blocks();
}

void Parser::parse_from(const OsrEntry& entry) {
  Value interpreted = lir_.parameter(Type::Long);
  const int local_count = method_.code.max_locals;
  for (int i = 0; i < local_count; i++) {
    if (entry.shape.locals[i] == BasicType::Void || !liveness_.live_in(flow_.entry()).contains(i)) continue;
    local(i) = lir_.load(entry.shape.locals[i], {interpreted, InterpreterFrame::local_offset(i)});
  }
  frame_.monitors = arena_.make_array<lir::Monitor>(entry.monitor_count);
  for (int i = 0; i < entry.monitor_count; i++) {
    const lir::Address slot{interpreted, InterpreterFrame::monitor_offset(local_count, i)};
    frame_.monitors[i].object = lir_.load(BasicType::Reference, slot);
  }
  for (int i = 0; i < std::ssize(entry.shape.stack); i++) {
    const lir::Address slot{interpreted, InterpreterFrame::local_offset(local_count + entry.monitor_count + i)};
    if (entry.shape.stack[i] != BasicType::Void) push(lir_.load(entry.shape.stack[i], slot));
  }
  if (method_.is_static()) note_initialized(*method_.holder);
  loops_ = entry.whole_method;
  parse_blocks();
}

void Parser::enter_method(std::span<const Value> arguments) {
  int index = 0;
  for (Value argument : arguments) {
    set_local(index, argument);
    index += is_wide(argument) ? 2 : 1;
  }
  if (method_.is_synchronized()) lock(method_.is_static() ? fold_.object(method_.holder->mirror_slot) : local(0), 0);
  if (heat_ == nullptr) return;
  if (caller_ == nullptr) return lir_.count_invocation(&heat_->invocations, state_at(0));
  count(&heat_->invocations.remaining, -1);
}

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
      waiting_joins_--;
      lir_.start(join->block);
      flow_.has_irreducible_loops() ? table_.enter_block_of_unknown_dominator() : table_.enter_block();
      merge(*join, liveness_.live_in(*block));
      join->started_with = &join->arrivals.front()->frame;
      if (is_entered_late(*block)) open_for_late_edges(*join, *block);
      if (join->counter != nullptr) count(join->counter);
      parse_block(*block);
    }
  }
}

void Parser::parse_block(const FlowBlock& block) {
  for (block_ = &block; block_ != nullptr; block_ = std::exchange(next_in_same_block_, nullptr)) parse_instructions();
}

void Parser::parse_instructions() {
  for (at_ = BytecodeCursor(method_.code.bytecode(), block_->start);; at_.advance()) {
    begin_instruction();
    may_leak_locks() ? leave_to_interpreter(state_before()) : parse_instruction();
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
  source_position_ =
      arena_.make<lir::SourcePosition>(&method_, at_.bci(), caller_ ? caller_->source_position_ : nullptr);
  lir_.set_position(source_position_);
}

double Parser::frequency_of(const FlowBlock& block) const {
  if (entry_frequency_ <= kColdFrequency) return kColdFrequency;
  if (BytecodeCursor(method_.code.bytecode(), block.last_bci).op() == Bytecode::athrow) return kColdFrequency;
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
  join.arrivals.resize(join.block->predecessors.size(), arena_.make<Join::Arrival>(copy_of(frame_), table_.versions()));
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

void Parser::merge(const Join& join, const BitSet& live) {
  restore(join.arrivals.front()->frame);
  table_.set_versions(join.arrivals.front()->versions);
  if (join.arrivals.size() == 1) return;
  for (const Join::Arrival* arrival : join.arrivals) table_.merge_versions(arrival->versions);
  for (int i = 0; i < frame_.top; i++) {
    const bool is_dead = i < method_.code.max_locals && !live.contains(i);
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

void Parser::open_for_late_edges(Join& join, const FlowBlock& block) {
  auto open = [&](Value& value) {
    if (value == nullptr || (value->is(Op::Phi) && value->block == join.block)) return;
    Value phi = lir_.phi(join.block, value->type);
    for (Block* predecessor : join.block->predecessors) lir_.set_phi_input(phi, predecessor, value);
    value = phi;
  };
  const bool keeps_unwritten = !flow_.has_irreducible_loops();
  for (int i = 0; i < method_.code.max_locals; i++) {
    if (!liveness_.live_in(block).contains(i)) local(i) = nullptr;
    if (!keeps_unwritten || block.locals_written_in_loop.contains(i)) open(local(i));
  }
  for (int i = method_.code.max_locals; i < frame_.top; i++) open(frame_.slots[i]);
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
  if (heat_ != nullptr) count(&heat_->back_edges.remaining, -1);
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

void Parser::rarely(Value test, FunctionRef<void()> emit) {
  if (test->is(Op::Constant)) return test->immediate != 0 ? emit() : void();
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
