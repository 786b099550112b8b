// Verification by type checking (JVMS 4.10.1): one pass in the order of the code. Wherever control goes other than to
// the next instruction, the stack map has a frame, and the present one must be assignable to it.
//
//     0: iload_0; ifeq 9
//     4: ldc "a"; goto 10         the stack is [String], which is assignable to the frame at 10
//     9: aconst_null              frame: []
//    10: areturn                  frame: [Object]; the walk goes on from this, and not from [null]
//
// The compiler has done the merging, so no instruction is visited twice. Needs: sound instruction boundaries.
#include "classfile/attributes.h"
#include "classfile/bytecodes.h"
#include "classfile/verifier/covering_handlers.h"
#include "classfile/verifier/stack_map.h"

namespace minispot::verifier {
namespace {

void check_locals(MethodState& state, const FrameTypes& target, int target_bci) {
  const auto check = [&](size_t index) {
    const Type found = state.local(static_cast<int>(index));
    if (index >= target.locals.size() || state.types.is_assignable(found, target.locals[index])) return;
    state.fail("Inconsistent stackmap frames at branch target {}\nLocal {} is {}, which is not assignable to {}",
               target_bci, index, state.types.describe(found), state.types.describe(target.locals[index]));
  };
  if (const std::vector<uint16_t>* changed = state.locals_changed_since(target.locals)) {
    state.spend(changed->size());
    for (const uint16_t index : *changed) check(index);
  } else {
    state.spend(target.locals.size());
    for (size_t index = 0; index < target.locals.size(); index++) check(index);
  }
}

// `from` has the state's locals.
void check_flow(MethodState& state, const StackMap& map, int target_bci, const FrameTypes& from) {
  const FrameTypes* target = map.frame_at(target_bci);
  if (target == nullptr) state.fail("Expecting a stackmap frame at branch target {}", target_bci);
  if (from.stack.size() != target->stack.size()) {
    state.fail("Inconsistent stackmap frames at branch target {}\nThe stack has {} slots, not {}", target_bci,
               from.stack.size(), target->stack.size());
  }
  state.spend(from.stack.size() + 1);
  for (size_t i = 0; i < from.stack.size(); i++) {
    if (state.types.is_assignable(from.stack[i], target->stack[i])) continue;
    state.fail("Inconsistent stackmap frames at branch target {}\nStack slot {} is {}, which is not assignable to {}",
               target_bci, i, state.types.describe(from.stack[i]), state.types.describe(target->stack[i]));
  }
  check_locals(state, *target, target_bci);
  if (from.is_this_uninitialized && !target->is_this_uninitialized) {
    state.fail("Inconsistent stackmap frames at branch target {}\n`this` is not yet initialized", target_bci);
  }
}

void check_variable_scopes(const MethodState& state) {
  for (const LocalVariable& variable : local_variables(state.file, state.code)) {
    if (!state.structure.is_range(variable.start, variable.start + variable.length)) {
      format_error("Illegal local variable table range for \"{}\"", state.file.pool.utf8(variable.name_index));
    }
  }
}

}  // namespace

void check_against_stack_map(MethodState& state) {
  check_variable_scopes(state);
  const StackMap map(state);
  CoveringHandlers handlers(state);
  const auto flow_to = [&](int target_bci, const FrameTypes& frame) { check_flow(state, map, target_bci, frame); };

  bool is_entered_from_above = true;
  for (BytecodeCursor at(state.code.bytecode()); !at.done(); at.advance()) {
    state.bci = at.bci();
    check_operands(state);
    if (const FrameTypes* frame = map.frame_at(at.bci())) {
      if (is_entered_from_above) flow_to(at.bci(), state.frame());
      state.set_frame(*frame);
    } else if (!is_entered_from_above) {
      state.fail("Expecting a stack map frame");
    }

    handlers.for_each_new(flow_to);
    step_over_instruction(state);
    // A constructor may throw after it has initialized its object.
    if (at.op() == Bytecode::invokespecial) handlers.for_each_new(flow_to);
    at.for_each_target([&](int target_bci) { flow_to(target_bci, state.frame()); });
    is_entered_from_above = falls_through(at.op());
  }
  if (is_entered_from_above) state.fail("Control flow falls through code end");
}

}  // namespace minispot::verifier
