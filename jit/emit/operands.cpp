// Finds the operands of the instruction in hand, and copies values between registers, slots and constants.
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

void Emitter::load_constant(Place place, Value constant) {
  Type type = constant->type;
  Spot spot = {Spot::Kind::Constant, 0, constant};
  if (place >= kFirstXmm) {
    Xmm low = xmm_at(place, Type::Vector128);
    if (constant->is_constant(0)) return simd(SIMD_FORM(xorps), low, low, low);
    return is_64_bit(type) ? AVX_OR_SSE(movsd, low, memory_at(spot, type))
                           : AVX_OR_SSE(movss, low, memory_at(spot, type));
  }
  Xbyak::Reg low = gpr_at(place, Type::Int);
  if (constant->is(Op::ObjectConstant)) return mov(low, memory_at(spot, type));
  if (constant->immediate == 0 && !flags_are_live_) return xor_(low, low);
  uint64_t bits = is_64_bit(type) ? constant->immediate : static_cast<uint32_t>(constant->immediate);
  mov(bits <= UINT32_MAX ? low : low.cvt64(), bits);
}

void Emitter::copy(const Copy& copy) {
  auto [from, to, type] = copy;
  if (from == to) return;
  auto from_place = static_cast<Place>(from.number);
  auto to_place = static_cast<Place>(to.number);
  if (from.kind == Spot::Kind::Constant) {
    return to.is_register() ? load_constant(to_place, from.constant) : store_constant(copy);
  }
  if (!from.is_register() && !to.is_register()) return copy_between_slots(copy, !lives_in_xmm(type));
  if (!lives_in_xmm(type)) {
    if (!from.is_register()) return mov(gpr_at(to_place, type), memory_at(from, type));
    if (!to.is_register()) return mov(memory_at(to, type), gpr_at(from_place, type));
    return mov(gpr_at(to_place, type), gpr_at(from_place, type));
  }
  if (from.is_register() && to.is_register())
    return AVX_OR_SSE(movaps, xmm_at(to_place, type), xmm_at(from_place, type));
  auto transfer = [this, type = type](const auto& destination, const auto& source) {
    if (is_vector(type)) return AVX_OR_SSE(movups, destination, source);
    is_64_bit(type) ? AVX_OR_SSE(movsd, destination, source) : AVX_OR_SSE(movss, destination, source);
  };
  if (to.is_register()) return transfer(xmm_at(to_place, type), memory_at(from, type));
  transfer(memory_at(to, type), xmm_at(from_place, type));
}

void Emitter::copy_between_slots(const Copy& whole, bool through_gpr) {
  Type scalar = is_64_bit(whole.type) || is_vector(whole.type) ? Type::Long : Type::Int;
  Type floating = scalar == Type::Long ? Type::Double : Type::Float;
  Type part = through_gpr ? scalar : is_vector(whole.type) ? whole.type : floating;
  Spot between = through_gpr ? Spot::in(kScratch) : Spot::in(kFloatScratch);
  for (int at = 0; at < bytes_in(whole.type); at += bytes_in(part)) {
    copy({{whole.from.kind, whole.from.number + at}, between, part});
    copy({between, {whole.to.kind, whole.to.number + at}, part});
  }
}

void Emitter::store_constant(const Copy& store) {
  Value constant = store.from.constant;
  if (constant->is_immediate()) return mov(memory_at(store.to, store.type), constant->immediate);
  Spot between = lives_in_xmm(store.type) ? Spot::in(kFloatScratch) : Spot::in(kScratch);
  copy({store.from, between, store.type});
  copy({between, store.to, store.type});
}

// Makes a copy once nothing still needs what it overwrites. When only cycles are left, one source steps aside into a
// scratch register; that cycle then unwinds completely, and meanwhile slot-to-slot copies use the other scratch.
void Emitter::copy_all_at_once(std::vector<Copy>& copies) {
  std::erase_if(copies, [](const Copy& copy) { return copy.from == copy.to; });
  auto end =
      std::partition(copies.begin(), copies.end(), [](const Copy& copy) { return copy.from.constant == nullptr; });
  const auto constants = end;
  bool scratch_is_taken = false;
  while (end != copies.begin()) {
    auto ready = std::find_if(copies.begin(), end, [&](const Copy& candidate) {
      return std::none_of(copies.begin(), end, [&](const Copy& other) { return other.from == candidate.to; });
    });
    if (ready == end) {
      Copy blocked = copies.front();
      scratch_is_taken = !lives_in_xmm(blocked.type);
      Spot aside = scratch_is_taken ? Spot::in(kScratch) : Spot::in(kFloatScratch);
      copy({blocked.from, aside, blocked.type});
      for (auto other = copies.begin(); other != end; ++other) {
        if (other->from == blocked.from) other->from = aside;
      }
      continue;
    }
    if (ready->from.is_register() || ready->to.is_register()) {
      copy(*ready);
    } else {
      copy_between_slots(*ready, /*through_gpr=*/!scratch_is_taken);
    }
    *ready = *--end;
  }
  std::for_each(constants, copies.end(), [&](const Copy& constant) { copy(constant); });
  copies.clear();
}

Copy Emitter::copy_for(const Move& move) const {
  return {spot_of(move.source, move.from), spot_of(move.target, move.to), move.source->type};
}

void Emitter::emit_edge_moves(const Block& block) {
  for (const Move& move : allocation_.step(block.last).moves) copies_.push_back(copy_for(move));
  copy_all_at_once(copies_);
}

void Emitter::store_at_definition(Value value) {
  const Step& defining = allocation_.step(value);
  if (defining.is_stored_at_definition) copy({Spot::in(defining.result), spot_of(value, kInMemory), value->type});
}

}  // namespace minispot::lir
