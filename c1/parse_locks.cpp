// monitorenter, monitorexit and the lock of a synchronized method.
//
// The frame lists the objects that it has locked. Compiled code releases only the newest; any other order is left to
// the interpreter.
#include <algorithm>

#include "c1/parser.h"

namespace minispot::c1 {

// A frame that is deoptimized while it waits for the lock goes on at `next_bci`, holding it.
void Parser::lock(Value object, int next_bci) {
  std::span<lir::Monitor> monitors = arena_.make_array<lir::Monitor>(frame_.monitors.size() + 1);
  std::ranges::copy(frame_.monitors, monitors.begin());
  monitors.back().object = object;
  frame_.monitors = monitors;
  lir_.lock(object, state_at(next_bci));
  table_.note_any_write();
}

// The frame holds this lock, so unlocking neither throws nor reaches a safepoint, and needs no state.
void Parser::unlock_newest() {
  lir_.unlock(frame_.monitors.back().object, nullptr);
  frame_.monitors = frame_.monitors.first(frame_.monitors.size() - 1);
}

void Parser::parse_monitorenter() {
  Value object = pop_reference();
  check_null(object);
  lock(object, at_.next_bci());
}

void Parser::parse_monitorexit() {
  Value object = pop_reference();
  if (!holds_block_locks()) return leave_to_interpreter(state_before());
  leave_to_interpreter_if(fold_.compare(Condition::NotEqual, object, frame_.monitors.back().object));
  unlock_newest();
}

bool Parser::holds_locks() const { return !frame_.monitors.empty() || (caller_ != nullptr && caller_->holds_locks()); }

// An exception that leaves a frame with a lock held turns into IllegalMonitorStateException, in the interpreter alone.
bool Parser::may_leak_locks() const {
  if (!holds_block_locks() || !can_throw(at_.op()) || at_.op() == Bytecode::monitorexit) return false;
  return block_->handlers.empty() || block_->handlers.back().entry->catch_type_index != 0;
}

}  // namespace minispot::c1
