// Describes the frame at a site, for the collector, the unwinder and the deoptimizer. A state holds only live locals,
// and an inlined method's state leads to its caller's.
#include "c1/parser.h"

namespace minispot::c1 {

using lir::Exit;
using lir::State;

const State* Parser::make_state(int bci, int top, Resume resume, const BitSet& live) {
  const int local_count = body_.code.max_locals;
  int used_locals = local_count;
  while (used_locals > 0 && !live.contains(used_locals - 1)) used_locals--;
  const std::span<Value> locals = arena_.make_array<Value>(used_locals);
  live.for_each([&](size_t i) { locals[i] = frame_.slots[i]; });
  return lir_.state({.caller = caller_ != nullptr ? caller_->state_in_call() : nullptr,
                     .body = &body_,
                     .bci = bci,
                     .resume = resume,
                     .locals = locals,
                     .stack = arena_.copy<Value>(frame_.slots.subspan(local_count, top - local_count)),
                     .monitors = frame_.monitors});
}

const State* Parser::state_before() {
  if (state_before_ == nullptr) {
    state_before_ = make_state(at_.bci(), top_before_, Resume::Reexecute, liveness_.live_at(at_.bci()));
  }
  return state_before_;
}

// The arguments are popped.
const State* Parser::state_in_call() {
  if (state_in_call_ == nullptr) {
    state_in_call_ = make_state(at_.bci(), frame_.top, Resume::AfterCall, liveness_.live_at(at_.bci()));
  }
  return state_in_call_;
}

// With no handler to go to, the frame needs no values: only its place for the trace, and its locks. But a
// debugger may stop it there.
const State* Parser::state_for_throw() {
  return is_covered() || debugging.is_prepared ? state_before() : position_only();
}

const State* Parser::position_only() {
  if (position_ == nullptr) {
    position_ = lir_.state({.caller = caller_ != nullptr ? caller_->position_only() : nullptr,
                            .body = &body_,
                            .bci = at_.bci(),
                            .monitors = frame_.monitors});
  }
  return position_;
}

void Parser::leave_to_interpreter_if(Value test) {
  if (!test->is_constant(0)) lir_.exit_if(test, Exit::trap(TrapReason::None), state_before());
}

}  // namespace minispot::c1
