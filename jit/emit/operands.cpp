// Finds the operands of the instruction in hand, in the forms that xbyak takes.
#include "base/check.h"
#include "jit/emit/emitter.h"

namespace minispot::lir {
namespace {

Xbyak::AddressFrame frame_of(int bytes) { return Xbyak::AddressFrame(bytes * 8); }

}  // namespace

void Emitter::take_up(Instruction& instruction) {
  if (current_ != nullptr) {
    for (const Operand& operand : step().operands) places_[operand.value->id] = kInMemory;
  }
  current_ = &instruction;
  for (const Operand& operand : step().operands) places_[operand.value->id] = operand.place;
}

Spot Emitter::spot_of(Value value, Place place) const {
  if (place != kInMemory) return Spot::in(place);
  if (value->is(Op::ReservedRegister)) return Spot::in(static_cast<Place>(value->detail));
  if (value->is(Op::Materialize)) value = value->input(0);
  if (value->is_constant()) return {Spot::Kind::Constant, 0, value};
  ASSERT(allocation_.step(value).has_slot);
  return {Spot::Kind::Frame, allocation_.step(value).slot_offset};
}

Spot Emitter::spot_of(Value value) const { return spot_of(value, places_[value->id]); }

Xmm Emitter::xmm_at(Place place, Type type) {
  if (type == Type::Vector512) return Xbyak::Zmm(place - kFirstXmm);
  return type == Type::Vector256 ? Xbyak::Ymm(place - kFirstXmm) : Xmm(place - kFirstXmm);
}

Xbyak::Reg Emitter::gpr(Value value) const {
  ASSERT(is_in_register(value) && !lives_in_xmm(value->type));
  return gpr_at(static_cast<Place>(spot_of(value).number), value->type);
}

Xmm Emitter::xmm(Value value) const {
  ASSERT(is_in_register(value) && lives_in_xmm(value->type));
  return xmm_at(places_[value->id], value->type);
}

RegisterOrMemory Emitter::operand(Value value) {
  if (value->folded) return RegisterOrMemory(memory_of(*value));
  Spot spot = spot_of(value);
  if (!spot.is_register()) return RegisterOrMemory(memory_at(spot, value->type));
  return RegisterOrMemory(lives_in_xmm(value->type) ? xmm(value) : gpr(value));
}

Xbyak::Address Emitter::memory_of(const Instruction& access) {
  if (access.exit != nullptr) note_implicit_null_check(access);
  return frame_of(bytes_moved_by(access))[address_of(*access.input(0))];
}

Xbyak::RegExp Emitter::address_of(const Instruction& address) const {
  Xbyak::RegExp sum(static_cast<size_t>(address.immediate));
  if (Value base = base_of(address)) sum = sum + (base->type == Type::Ref ? field(gpr(base), 0) : gpr64(base));
  if (Value index = index_of(address)) sum = sum + gpr64(index) * scale_of(address);
  return sum;
}

Xbyak::Address Emitter::memory_at(const Spot& spot, Type type) {
  Xbyak::AddressFrame sized = frame_of(bytes_in(type));
  if (spot.kind != Spot::Kind::Constant) return sized[(spot.kind == Spot::Kind::Frame ? rbp : rsp) + spot.number];
  if (spot.constant->is(Op::ObjectConstant)) return object_constant(spot.constant->pointer<const uint32_t>());
  if (is_vector(type)) return repeated_constant(0, sizeof(uint64_t), type);
  return sized[rip + data_constant(&spot.constant->immediate, bytes_in(type))];
}

Xbyak::Address Emitter::repeated_constant(uint64_t bits, int lane_bytes, Type type) {
  std::array<uint8_t, bytes_in(Type::Vector512)> bytes;
  for (size_t at = 0; at < bytes.size(); at += lane_bytes) std::memcpy(&bytes[at], &bits, lane_bytes);
  return ptr[rip + data_constant(bytes.data(), bytes_in(is_vector(type) ? type : Type::Vector128))];
}

}  // namespace minispot::lir
