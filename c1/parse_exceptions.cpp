// Checks, and the way from a throw to a handler.
//
// Most handlers never run, so a site gets a landing pad only once an exception has come out of it. Until then the
// unwinder deoptimizes the frame if a handler wants the exception, and notes the site. The pads of one bytecode block
// meet in one join, which tests the catch types.
#include "c1/parser.h"
#include "runtime/threads/java_thread.h"

namespace minispot::c1 {
namespace {

using lir::Exit;

// A method that has been compiled again this often gets a pad at every site.
constexpr uint32_t kRecompilationsBeforeAllPads = 2;

}  // namespace

// By a handler, of this method or of one that inlines it.
bool Parser::is_covered() const { return !block_->handlers.empty() || (caller_ != nullptr && caller_->is_covered()); }

// Asked once for each of the root's instructions: the profile may change meanwhile, and inlining relies on the answer.
bool Parser::expects_exception() const {
  if (caller_ != nullptr || block_->handlers.empty()) return false;
  if (exception_join_ != nullptr && locks_at_throw_ != frame_.monitors.size()) return false;
  const MethodProfile* history = body_.profile;
  if (history == nullptr) return false;
  return history->exceptions_seen[at_.bci()] || history->recompilations >= kRecompilationsBeforeAllPads;
}

Join& Parser::exception_join() {
  if (exception_join_ == nullptr) {
    exception_join_ = arena_.make<Join>(arena_, lir_.new_block(kColdFrequency));
    throwing_bci_ = at_.bci();
    locks_at_throw_ = frame_.monitors.size();
  }
  return *exception_join_;
}

// For the site that is about to be made; null if it needs none.
Block* Parser::landing_pad() {
  if (!needs_landing_pad()) return nullptr;
  root_.exception_join();
  Block* pad = lir_.new_block(kColdFrequency);
  root_.landing_pads_.push_back({pad, copy_of(root_.frame_)});
  return pad;
}

// One that has no effect if it is done again.
Value Parser::call_runtime(RuntimeFunction function, Type result, lir::Values arguments) {
  table_.note_any_write();
  return lir_.call_runtime(function, result, arguments, state_before(), landing_pad());
}

void Parser::fail_if(Value test, const Exit& fault) {
  if (test->is_constant(0)) return;
  if (!needs_landing_pad()) return lir_.exit_if(test, fault, state_for_throw());
  Block* failed = lir_.new_block(kColdFrequency);
  Block* passed = new_block();
  lir_.branch(test, failed, passed);
  start(failed);
  lir_.raise(fault, state_before(), landing_pad());
  start(passed);
}

void Parser::check_null(Value object) {
  if (facts_.is_non_null(object)) return;
  const Exit fault = Exit::raise(lir::Fault::NullPointer);
  if (needs_landing_pad()) {
    fail_if(fold_.is_zero(object), fault);
  } else {
    lir_.null_check(object, fault, state_for_throw());
  }
  facts_.note_non_null(object);
}

void Parser::parse_throw() {
  Value exception = pop_reference();
  check_null(exception);
  if (debugging.is_prepared) {
    Value watched = lir_.load(BasicType::Byte, {lir_.thread(), offsetof(JavaThread, watched)});
    Value of_throws = fold_.binary(Op::And, watched, fold_.int_constant(Watched::kExceptions));
    leave_to_interpreter_if(fold_.compare(Condition::NotEqual, of_throws, fold_.int_constant(0)));
  }
  if (!needs_landing_pad()) {
    if (!is_covered() && !holds_locks()) return lir_.unwind(exception);
    return lir_.throw_exception(exception, state_for_throw());
  }
  // The unwinder, which would tell the profiles, does not see this one.
  for (Parser* scope = this; scope != nullptr && profile_ != nullptr; scope = scope->caller_) {
    const bool* seen = &scope->profile_->exceptions_seen[scope->at_.bci()];
    lir_.store(BasicType::Boolean, lir::Address::absolute(seen), fold_.int_constant(1));
  }
  const Frame in_call = copy_of(root_.frame_);
  root_.send_to_handlers(exception);
  root_.restore(in_call);
}

void Parser::send_to_handlers(Value exception) {
  clear_stack();
  push(exception);
  lir_.jump(exception_join().block);
  arrive(*exception_join_);
}

// At the end of a block.
void Parser::dispatch_exceptions() {
  for (const LandingPad& pad : landing_pads_) {
    start(pad.block);
    restore(pad.frame);
    send_to_handlers(lir_.caught_exception());
  }
  landing_pads_.clear();
  BitSet live(arena_, body_.code.max_locals);
  for (const FlowHandler& handler : block_->handlers) live.add_all(liveness_.live_in(*handler.block));
  const Join& join = *std::exchange(exception_join_, nullptr);
  start(join.block);
  merge(join, live);
  table_.note_call();
  search_handlers(live);
}

void Parser::search_handlers(const BitSet& live) {
  Value exception = frame_.slots[frame_.top - 1];
  auto enter = [&](const FlowBlock& handler) {
    if (handler.start <= block_->start) lir_.poll(state_at(handler.start));
    jump_to(handler);
  };
  // The unwinder releases the locks, or leaves a catch type that is not loaded to the interpreter.
  auto leave_to_unwinder = [&] {
    lir_.throw_exception(exception, make_state(throwing_bci_, body_.code.max_locals, Resume::Reexecute, live));
  };
  auto act_if = [&](Value test, FunctionRef<void()> act) {
    Block* then = new_block();
    Block* next = new_block();
    lir_.branch(test, then, next);
    start(then);
    act();
    start(next);
  };
  for (const FlowHandler& handler : block_->handlers) {
    const int index = handler.entry->catch_type_index;
    if (index == 0) return enter(*handler.block);
    const Class* known = peek_tested_class(index);
    if (known == nullptr && !compilation_.is_portable()) return leave_to_unwinder();
    const lir::Address cell = lir::Address::absolute(&body_.edition->cells[index][PoolUse::Class]);
    Value caught = known != nullptr ? fold_.metadata(known) : lir_.load(BasicType::Int, cell);
    if (known == nullptr) act_if(fold_.is_zero(caught), leave_to_unwinder);
    act_if(is_subtype(exception, caught), [&] { enter(*handler.block); });
  }
  holds_locks() ? leave_to_unwinder() : lir_.unwind(exception);
}

}  // namespace minispot::c1
