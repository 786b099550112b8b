#include "jit/emit/frame_plan.h"

#include <algorithm>

#include "base/flags.h"
#include "classfile/bytecodes.h"
#include "jit/lir/operands.h"
#include "runtime/classes/method.h"
#include "runtime/code/frame_layout.h"
#include "runtime/code/interpreter_frame.h"

namespace minispot::lir {
namespace {

// A method that calls no Java code and needs no more stack than this does without the check.
constexpr int32_t kLeafStackBytes = kUncheckedFrameBytes / 2;

int32_t deoptimized_size(const State& innermost) {
  int32_t size = 0;
  if (innermost.resume == Resume::Never) return size;
  for (const State* state = &innermost; state != nullptr; state = state->caller) {
    const CodeInfo& code = state->body->code;
    size += InterpreterFrame::size_for(code.max_locals, static_cast<int>(state->monitors.size()), code.max_stack);
    size += kFrameLinkSize + kStackAlignment;
  }
  return size;
}

int32_t deoptimized_size(const Instruction& instruction) {
  int32_t size = instruction.state != nullptr ? deoptimized_size(*instruction.state) : 0;
  for (Value input : instruction.inputs) {
    if (input != nullptr && input->folded) size = std::max(size, deoptimized_size(*input));
  }
  return size;
}

int32_t outgoing_bytes(const Instruction& call) {
  if (call.is(Op::NewMultiArray)) return static_cast<int32_t>(call.inputs.size()) * kWordSize;
  ArgumentLocations locations;
  for (Value argument : arguments_of(call)) locations.next(passed_as(argument->type));
  return locations.stack_slots() * kWordSize;
}

// What has its sites only in slow paths can build the frame there.
bool needs_frame(const Instruction& instruction) {
  return (has_any(instruction.op, Calls) && !instruction.is(Op::Throw)) || instruction.is(Op::CallLeaf) ||
         instruction.is(Op::Catch);
}

}  // namespace

int32_t reserved_frame_bytes(const CompileRequest& request) {
  if (!request.is_osr()) return CompiledFrame::kHeaderSize;
  const CodeInfo& code = request.body->code;
  int most_monitors = request.method().is_synchronized() ? 1 : 0;
  for (BytecodeCursor at(code.bytecode()); !at.done(); at.advance()) most_monitors += at.op() == Bytecode::monitorenter;
  return InterpreterFrame::size_for(code.max_locals, most_monitors, code.max_stack);
}

FramePlan plan_frame(const CompileRequest& request, const Allocation& allocation) {
  FramePlan plan = {.is_osr = request.is_osr(),
                    .has_frame = request.is_osr() || allocation.frame_bytes > CompiledFrame::kHeaderSize};
  int32_t outgoing = 0;
  for (const Block* block : allocation.order) {
    for (const Instruction* instruction = block->first; instruction != nullptr; instruction = instruction->next) {
      plan.has_frame = plan.has_frame || needs_frame(*instruction) || allocation.step(instruction).has_slot;
      plan.checks_stack |= instruction->is(Op::CallDirect) || instruction->is(Op::CallMethod);
      plan.uses_wide_vectors |= instruction->type >= Type::Vector256;
      if (has_any(instruction->op, Calls)) outgoing = std::max(outgoing, outgoing_bytes(*instruction));
      plan.stack_needed = std::max(plan.stack_needed, deoptimized_size(*instruction));
    }
  }
  plan.has_frame |= allocation.graph.least_frame_bytes >= 0;
  plan.size =
      align_up(std::max(allocation.frame_bytes + outgoing, allocation.graph.least_frame_bytes), kStackAlignment);
  plan.stack_needed = std::max(plan.stack_needed, plan.size + kFrameLinkSize);
  plan.checks_stack |= flags.DeoptimizeALot;  // which acts at the check
  plan.checks_stack = !request.is_osr() && (plan.checks_stack || plan.stack_needed > kLeafStackBytes);
  return plan;
}

}  // namespace minispot::lir
