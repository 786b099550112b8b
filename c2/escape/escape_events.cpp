#include "c2/escape/escape_events.h"

#include "c2/ir/frame_state.h"
#include "jit/lir/lir.h"
#include "runtime/classes/class.h"
#include "runtime/classes/event_names.h"

namespace minispot::c2 {
namespace {

CodePosition position_of(const Node* state) {
  if (state == nullptr) return {};
  const FrameState frame(state);
  return event_position(frame.body(), frame.bci());
}

std::string_view name_or_nothing(const Class* klass) { return klass == nullptr ? "" : klass->name; }

CodePosition position_of(const EscapingUse& use) {
  if (use.node == nullptr || !use.text.empty()) return {};
  if (use.node->position != nullptr) return event_position(*use.node->position->body, use.node->position->bci);
  return position_of(use.node->has(kHasState) ? use.node->state() : use.state);
}

std::string describe_store(const Field& field) {
  return fmt::format("stored in the {} {}.{}", field.is_static() ? "static field" : "field", field.holder->java_name(),
                     field.name);
}

std::string describe(const EscapingUse& use) {
  if (use.node == nullptr || !use.text.empty()) return std::string(use.text);
  switch (use.node->op) {
    case Op::StoreField: return describe_store(*use.node->details.field);
    case Op::StoreElement:
      return use.node->details.basic_type == BasicType::Reference ? "stored in an array"
                                                                  : "written at a variable index";
    case Op::LoadElement: return "read at a variable index";
    case Op::ArrayCopy: return "used by an array copy";
    case Op::Call: return "passed to " + use.node->details.call->method->log_name();
    case Op::CallRuntime:
    case Op::CallLeaf: return "passed to the runtime";
    case Op::Blackhole: return "passed to a blackhole";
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
  const std::string cause = describe(use);
  report(AllocationAnalyzed{
      .class_name = name_or_nothing(allocation->type.klass),
      .position = position_of(EscapingUse{allocation}),
      .state = state,
      .fate = fate,
      .cause = cause,
      .cause_position = position_of(use),
  });
}

void report_lock(LockEliminated::Why why, const Class* klass, const Node* lock) {
  if (wants<LockEliminated>()) report(LockEliminated{why, name_or_nothing(klass), position_of(EscapingUse{lock})});
}

}  // namespace minispot::c2
