// Copies values between registers, slots and constants: one at a time, or all at once, as an edge or a call needs.
//
//     rax, rcx, rdx <- rcx, rax, rax      =>      mov rdx, rax; mov r10, rax; mov rax, rcx; mov rcx, r10
//
// A copy changes no flags while `flags_are_live_` is set.
#include "jit/emit/emitter.h"

namespace minispot::lir {
namespace {

// As much of a value as one scratch register carries.
Type part_to_copy(Type whole, bool through_gpr) {
  if (is_vector(whole)) return through_gpr ? Type::Long : whole;
  if (is_64_bit(whole)) return through_gpr ? Type::Long : Type::Double;
  return through_gpr ? Type::Int : Type::Float;
}

}  // namespace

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
  Type part = part_to_copy(whole.type, through_gpr);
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
