#include "jit/emit/emitter.h"

#include "base/check.h"
#include "base/compile_events.h"

namespace minispot::lir {

Emitter::Emitter(const Allocation& allocated, const FramePlan& planned, JumpPlan& jump_plan, SiteRecorder* sites)
    : allocation(allocated),
      frame(planned),
      jumps(jump_plan),
      is_annotated(sites != nullptr && wants<CodeEmitted>() && is_assembly_read()),
      sites_(sites),
      places_(allocation.graph.value_count, kInMemory) {}

void Emitter::take_up(const Instruction& instruction) {
  if (in_hand_ != nullptr) {
    for (const Operand& operand : step().operands) places_[operand.value->id] = kInMemory;
  }
  in_hand_ = &instruction;
  for (const Operand& operand : step().operands) places_[operand.value->id] = operand.place;
}

Spot Emitter::spot_of(Value value, Place place) const {
  if (place != kInMemory) return Spot::in(place);
  if (value->is(Op::ReservedRegister)) return Spot::in(static_cast<Place>(value->detail));
  if (value->is(Op::Materialize)) value = value->input(0);
  if (value->is_constant()) return {Spot::Kind::Constant, 0, value};
  ASSERT(allocation.step(value).has_slot);
  return {Spot::Kind::Frame, allocation.step(value).slot_offset};
}

Xbyak::Reg Emitter::gpr(Value value) const {
  ASSERT(is_in_register(value) && !lives_in_xmm(value->type));
  return gpr_at(static_cast<Place>(spot_of(value).number), value->type);
}

Xmm Emitter::xmm(Value value) const {
  ASSERT(is_in_register(value) && lives_in_xmm(value->type));
  return xmm_at(places_[value->id], value->type);
}

std::pair<Value, Value> Emitter::inputs_by_result() const {
  Value left = in_hand_->input(0);
  Value right = in_hand_->input(1);
  bool swaps = !right->folded && spot_of(right) == Spot::in(step().result);
  return swaps ? std::pair(right, left) : std::pair(left, right);
}

Xbyak::RegExp Emitter::address_of(const Instruction& address) const {
  Xbyak::RegExp sum(static_cast<size_t>(address.immediate));
  if (Value base = base_of(address)) sum = sum + (base->type == Type::Ref ? field(gpr(base), 0) : gpr64(base));
  if (Value index = index_of(address)) sum = sum + gpr64(index) * scale_of(address);
  return sum;
}

RegisterOrMemory Emitter::operand(Value value) {
  if (value->folded) return RegisterOrMemory(memory_of(*value));
  Spot spot = spot_of(value);
  if (!spot.is_register()) return RegisterOrMemory(memory_at(spot, value->type));
  return RegisterOrMemory(lives_in_xmm(value->type) ? xmm(value) : gpr(value));
}

Xbyak::Address Emitter::memory_of(const Instruction& access) {
  if (access.exit != nullptr) exits.note_implicit_null_check(*this, access);
  return Xbyak::AddressFrame(bytes_moved_by(access) * 8)[address_of(*access.input(0))];
}

Label& Emitter::slow_path(std::function<void()> emit) {
  if (sites_ == nullptr || !sites_->is_sampled() || in_hand_ == nullptr) return Assembler::slow_path(std::move(emit));
  return Assembler::slow_path([this, position = in_hand_->position, emit = std::move(emit)] {
    sites_->mark(offset(), position);
    emit();
  });
}

Label& Emitter::detour(Label& resume, std::function<void()> emit) {
  return slow_path([this, &resume, instruction = in_hand_, emit = std::move(emit)] {
    take_up(*instruction);
    emit();
    jmp(resume);
  });
}

Label& Emitter::detour_with_frame(Label& resume, std::function<void()> emit) {
  return detour(resume, [this, emit = std::move(emit)] {
    if (!frame.has_frame) enter_frame(frame.size);
    emit();
    if (!frame.has_frame) leave();
  });
}

}  // namespace minispot::lir
