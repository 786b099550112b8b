#include "c2/escape/escape_events.h"

#include "c2/ir/frame_state.h"
#include "runtime/classes/class.h"
#include "runtime/classes/event_names.h"

namespace minispot::c2 {
namespace {

CodePosition position_of(const Node* state) {
  if (state == nullptr) return {};
  const FrameState frame(state);
  return event_position(*frame.method(), frame.bci());
}

std::string_view name_or_nothing(const Class* klass) { return klass == nullptr ? "" : klass->name; }

std::string_view describe(const Node* use) {
  if (use == nullptr) return "";
  switch (use->op) {
    case Op::StoreField: return use->details.field->is_static() ? "stored in a static field" : "stored in a field";
    case Op::StoreElement: return "stored in an array, or written at a variable index";
    case Op::LoadElement: return "read at a variable index";
    case Op::ArrayCopy: return "used by an array copy";
    case Op::Call: return "passed to a call";
    case Op::CallRuntime:
    case Op::CallLeaf: return "passed to the runtime";
    case Op::Return: return "returned";
    case Op::Unwind: return "thrown";
    case Op::MonitorEnter: return "locked";
    case Op::Goto:
    case Op::Phi: return "merged with another object";
    default: return "needed by its address";
  }
}

}  // namespace

void report_allocation(const Node* allocation, EscapeState state, AllocationFate fate, EscapingUse use) {
  if (!wants<AllocationAnalyzed>()) return;
  const bool has_own_state = use.node != nullptr && use.node->has(kHasState);
  report(AllocationAnalyzed{
      .class_name = name_or_nothing(allocation->type.klass),
      .position = position_of(allocation->state()),
      .state = state,
      .fate = fate,
      .cause = describe(use.node),
      .cause_position = position_of(has_own_state ? use.node->state() : use.state),
  });
}

void report_lock(LockEliminated::Why why, const Class* klass, const Node* state) {
  if (wants<LockEliminated>()) report(LockEliminated{why, name_or_nothing(klass), position_of(state)});
}

}  // namespace minispot::c2
