// Exits: the out-of-line code of a failed check, which deoptimizes or throws, and never comes back. An implicit null
// check has no jump to its exit; the fault handler sends it there.
#include <bit>

#include "base/check.h"
#include "jit/emit/emitter.h"

namespace minispot::lir {
namespace {

// A new exit is compared with this many of the latest, which keeps the search linear.
constexpr size_t kExitsToCompare = 16;

bool is_same_exit(const Exit& one, const Exit& other) {
  return one.reason == other.reason && one.fault == other.fault && std::ranges::equal(one.arguments, other.arguments);
}

}  // namespace

// Traps that would describe the same site share it.
size_t Emitter::add_exit(const Instruction& owner) {
  auto is_same = [&](const PendingExit& other) {
    if (other.owner->state != owner.state || !is_same_exit(*other.owner->exit, *owner.exit)) return false;
    return std::ranges::equal(
        allocation_.step(other.instruction).kept, step().kept,
        [](const Operand& a, const Operand& b) { return a.value == b.value && a.place == b.place; });
  };
  for (size_t i = exits_.size() - std::min(exits_.size(), kExitsToCompare); i < exits_.size(); i++) {
    if (is_same(exits_[i])) return i;
  }
  exits_.push_back({current_, &owner});
  return exits_.size() - 1;
}

Label& Emitter::exit_of(const Instruction& owner) {
  Label*& label = exits_[add_exit(owner)].label;
  if (label == nullptr) label = &new_label();
  return *label;
}

void Emitter::note_implicit_null_check(const Instruction& access) {
  null_checks_.emplace_back(offset(), add_exit(access));
}

void Emitter::emit_exits() {
  for (PendingExit& exit : exits_) {
    if (exit.label != nullptr) L(*exit.label);
    exit.offset = offset();
    take_up(*exit.instruction);
    emit_exit(*exit.owner);
  }
}

void Emitter::emit_exit(const Instruction& owner) {
  if (!frame_.has_frame) enter_frame(frame_.size);
  const Exit& exit = *owner.exit;
  if (exit.fault == Fault::None) return record_site(call_to(Stub::Trap), owner.state, exit.reason);
  RegisterSet unused = kAllocatableGprs & ~registers_of(step().kept);
  // The site may name registers, for its monitors. Then the call has to save them.
  bool names_registers = unused != kAllocatableGprs;
  if (names_registers) unused |= set_of(kScratchGpr);
  auto call = [&](std::initializer_list<RuntimeArgument> arguments) {
    RuntimeFunction thrower = thrower_of(exit.fault);
    record_site(names_registers ? call_runtime_preserving(thrower, arguments) : call_runtime(thrower, arguments),
                owner.state);
  };
  auto [first, second] = exit.arguments;
  if (first == nullptr) return call({});
  if (second == nullptr) return call({exit_argument(first, unused)});
  call({exit_argument(first, unused), exit_argument(second, unused)});
}

// An exit never comes back, so it may use any register that its site does not name.
RuntimeArgument Emitter::exit_argument(Value value, RegisterSet& unused) {
  if (value->is_immediate()) return static_cast<int32_t>(value->immediate);
  Place place = place_among(step().kept, value);
  if (place == kInMemory) {
    GUARANTEE(unused != 0);
    place = static_cast<Place>(std::countr_zero(unused));
    unused &= ~set_of(place);
    copy({spot_of(value, kInMemory), Spot::in(place), value->type});
  }
  return Reg64(place);
}

}  // namespace minispot::lir
