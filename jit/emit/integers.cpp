// Integer arithmetic and conversions. A 32-bit result always clears its register's upper half.
#include <bit>

#include "base/check.h"
#include "heap/object.h"
#include "jit/emit/emitter.h"

namespace minispot::lir {
namespace {

// xbyak's type for the operands of BMI instructions, with the width of `like`.
Xbyak::Reg32e as_wide_as(const Xbyak::Reg& like, const Xbyak::Reg& reg) {
  return Xbyak::Reg32e(reg.getIdx(), static_cast<int>(like.getBit()));
}

}  // namespace

void Emitter::emit_integer_operation(const Instruction& instruction) {
  switch (instruction.op) {
    case Op::And: return emit_and(instruction);
    case Op::Add:
    case Op::Sub:
    case Op::Or:
    case Op::Xor:
    case Op::Min:
    case Op::Max: return emit_two_address(instruction);
    case Op::Mul: return emit_multiplication(instruction);
    case Op::Div:
    case Op::Rem:
    case Op::UnsignedDiv:
    case Op::UnsignedRem:
    case Op::MulHigh:
    case Op::UnsignedMulHigh: return emit_division(instruction);
    case Op::Shl:
    case Op::Shr:
    case Op::UnsignedShr:
    case Op::RotateLeft:
    case Op::RotateRight: return emit_shift(instruction);
    case Op::LeadingZeros:
    case Op::TrailingZeros: return emit_zero_count(instruction);
    case Op::CompressBits:
    case Op::ExpandBits: {
      const Xbyak::Reg32e result = as_wide_as(result_gpr(), result_gpr());
      const Xbyak::Reg32e value = as_wide_as(result, gpr(instruction.input(0)));
      const Xbyak::Reg32e mask = as_wide_as(result, gpr(instruction.input(1)));
      return instruction.is(Op::CompressBits) ? pext(result, value, mask) : pdep(result, value, mask);
    }
    case Op::Lea: return lea(result_gpr(), ptr[address_of(*instruction.input(0))]);
    default: return emit_integer_unary(instruction);
  }
}

// The two inputs, with the one that is in the result's register first.
std::pair<Value, Value> Emitter::inputs_by_result(const Instruction& instruction) const {
  Value left = instruction.input(0);
  Value right = instruction.input(1);
  bool swaps = !right->folded && spot_of(right) == Spot::in(step().result);
  return swaps ? std::pair(right, left) : std::pair(left, right);
}

void Emitter::apply(Op op, const Xbyak::Operand& destination, Value right) {
  auto with = [&](const auto& source) {
    switch (op) {
      case Op::Add: return add(destination, source);
      case Op::Sub: return sub(destination, source);
      case Op::And: return and_(destination, source);
      case Op::Or: return or_(destination, source);
      case Op::Xor: return xor_(destination, source);
      default: UNREACHABLE();
    }
  };
  if (right->is_immediate()) return with(static_cast<uint32_t>(right->immediate));
  with(operand(right));
}

void Emitter::emit_two_address(const Instruction& instruction) {
  Xbyak::Reg result = result_gpr();
  auto [left, right] = inputs_by_result(instruction);
  if (is_in_register(left) && !is_in(left, result)) {
    bool adds = instruction.is(Op::Add);
    if (adds && is_in_register(right)) return lea(result, ptr[gpr64(left) + gpr64(right)]);
    if (adds && right->is_immediate()) return lea(result, ptr[gpr64(left) + right->immediate]);
    if (instruction.is(Op::Sub) && right->is_immediate() && right->immediate != INT32_MIN) {
      return lea(result, ptr[gpr64(left) - right->immediate]);
    }
  }
  load(result, left);
  if (!instruction.is(Op::Min) && !instruction.is(Op::Max)) {
    apply(instruction.op, result, right);
    flags_source_ = {&instruction, offset()};
    return;
  }
  if (!is_in_register(right)) load(kScratch, right);
  Xbyak::Reg other = is_in_register(right) ? gpr(right) : scratch(right->type);
  cmp(result, other);
  move_if(instruction.is(Op::Min) ? Cc::Greater : Cc::Less, result, other);
}

void Emitter::emit_and(const Instruction& masked) {
  Xbyak::Reg32e result(step().result, is_64_bit(masked.type) ? 64 : 32);
  Value value = masked.input(0);
  Value mask = masked.input(1);
  // The folded forms are those of jit/prepare/folding.cpp: bytes[i] & 0xff, x & ~y, x & -x and x & (x - 1).
  if (value->folded) return movzx(result, memory_of(*value));
  if (mask->folded && mask->is(Op::Not)) {
    Value inverted = mask->input(0);
    if (!is_in_register(inverted)) load(kScratch, inverted);
    Xbyak::Reg source = is_in_register(inverted) ? gpr(inverted) : scratch(masked.type);
    return andn(result, as_wide_as(result, source), operand(value));
  }
  if (mask->folded && !mask->is(Op::Load)) {
    return mask->is(Op::Neg) ? blsi(result, operand(value)) : blsr(result, operand(value));
  }
  if (is_in_register(value)) {
    if (mask->is_constant(UINT8_MAX)) return movzx(result.cvt32(), gpr(value).cvt8());
    if (mask->is_constant(UINT16_MAX)) return movzx(result.cvt32(), gpr(value).cvt16());
    if (mask->is_constant(UINT32_MAX)) return mov(result.cvt32(), gpr(value).cvt32());
  }
  emit_two_address(masked);
}

void Emitter::emit_multiplication(const Instruction& product) {
  Xbyak::Reg result = result_gpr();
  auto [left, right] = inputs_by_result(product);
  if (!right->is_immediate()) {
    load(result, left);
    return imul(result, operand(right));
  }
  int64_t factor = right->immediate;
  if (is_in_register(left) && (factor == 2 || factor == 3 || factor == 5 || factor == 9)) {
    return lea(result, ptr[gpr64(left) + gpr64(left) * static_cast<int>(factor - 1)]);
  }
  if (factor > 0 && std::has_single_bit<uint64_t>(factor)) {
    load(result, left);
    return shl(result, std::countr_zero<uint64_t>(factor));
  }
  imul(result, operand(left), static_cast<int32_t>(factor));
}

// Also the widening multiplications, which use the same registers.
void Emitter::emit_division(const Instruction& division) {
  Type type = division.type;
  Xbyak::Reg low = gpr_at(place_of(Gpr::Rax), type);
  Value right = division.input(1);
  bool is_in_the_way = is_in(right, rax) || is_in(right, rdx);
  if (is_in_the_way) load(kScratch, right);
  RegisterOrMemory divisor = is_in_the_way ? RegisterOrMemory(scratch(type)) : operand(right);
  load(low, division.input(0));
  if (division.is(Op::MulHigh)) return imul(divisor);
  if (division.is(Op::UnsignedMulHigh)) return mul(divisor);
  if (division.is(Op::UnsignedDiv) || division.is(Op::UnsignedRem)) {
    xor_(edx, edx);
    return div(divisor);
  }
  Label& done = new_label();
  if (!right->is(Op::Constant) || right->is_constant(-1)) {
    // MIN_VALUE / -1 would fault.
    cmp(divisor, -1);
    je(detour(done, [this, low] {
      neg(low);
      xor_(edx, edx);
    }));
  }
  is_64_bit(type) ? cqo() : cdq();
  idiv(divisor);
  L(done);
}

void Emitter::emit_shift(const Instruction& shift) {
  Xbyak::Reg result = result_gpr();
  Value value = shift.input(0);
  Value count = shift.input(1);
  auto shift_by = [&](const auto& amount) {
    switch (shift.op) {
      case Op::Shl: return shl(result, amount);
      case Op::Shr: return sar(result, amount);
      case Op::UnsignedShr: return shr(result, amount);
      case Op::RotateLeft: return rol(result, amount);
      default: return ror(result, amount);
    }
  };
  bool rotates = is_rotation(shift.op);
  Xbyak::Reg32e wide = as_wide_as(result, result);
  if (count->is(Op::Constant)) {
    int mask = static_cast<int>(result.getBit()) - 1;
    int amount = static_cast<int>(count->immediate) & mask;
    if (rotates && cpu_.bmi2 && is_in_register(value)) {
      return rorx(wide, gpr(value), shift.is(Op::RotateRight) ? amount : -amount & mask);
    }
    if (shift.is(Op::Shl) && amount == 1 && is_in_register(value)) return lea(result, ptr[gpr64(value) + gpr64(value)]);
    load(result, value);
    return shift_by(amount);
  }
  if (rotates || !cpu_.bmi2) {
    load(ecx, count);
    load(result, value);
    return shift_by(cl);
  }
  Xbyak::Reg32e amount = as_wide_as(result, gpr(count));
  if (shift.is(Op::Shl)) return shlx(wide, operand(value), amount);
  shift.is(Op::Shr) ? sarx(wide, operand(value), amount) : shrx(wide, operand(value), amount);
}

void Emitter::emit_integer_unary(const Instruction& instruction) {
  Value input = instruction.input(0);
  Xbyak::Reg result = gpr_at(step().result, input->type);
  if (instruction.is(Op::BitCount)) {
    // Some processors wait for the old value of the destination.
    if (!is_in(input, result)) xor_(result.cvt32(), result.cvt32());
    return popcnt(result, operand(input));
  }
  load(result, input);
  switch (instruction.op) {
    case Op::Neg: return neg(result);
    case Op::Not: return not_(result);
    case Op::ReverseBytes: return bswap(as_wide_as(result, result));
    case Op::Abs: {
      Xbyak::Reg original = is_in_register(input) && !is_in(input, result) ? gpr(input) : scratch(input->type);
      if (original == scratch(input->type)) mov(original, result);
      neg(result);
      return cmovl(result, original);
    }
    default: fatal("{} is no integer operation", name_of(instruction.op));
  }
}

void Emitter::emit_zero_count(const Instruction& count) {
  Value input = count.input(0);
  Xbyak::Reg result = gpr_at(step().result, input->type);
  bool leading = count.is(Op::LeadingZeros);
  if (leading && cpu_.lzcnt) return lzcnt(result, operand(input));
  if (!leading && cpu_.bmi1) return tzcnt(result, operand(input));
  uint32_t bits = result.getBit();
  leading ? bsr(result, operand(input)) : bsf(result, operand(input));
  // The index of the highest bit becomes a count by flipping its bits.
  mov(kScratch.cvt32(), leading ? 2 * bits - 1 : bits);
  cmovz(result.cvt32(), kScratch.cvt32());
  if (leading) xor_(result.cvt32(), bits - 1);
}

void Emitter::extend(const Xbyak::Reg& destination, const Xbyak::Operand& source, BasicType from) {
  from == BasicType::Byte || from == BasicType::Short ? movsx(destination, source) : movzx(destination, source);
}

void Emitter::emit_conversion(const Instruction& conversion) {
  Value input = conversion.input(0);
  if (conversion.is(Op::Convert)) {
    if (is_floating(conversion.type)) return emit_to_float(conversion);
    if (is_floating(input->type)) return emit_from_float(conversion);
    if (conversion.type == Type::Long) return movsxd(result_gpr().cvt64(), operand(input));
  }
  switch (conversion.op) {
    case Op::Narrow:
      return extend(result_gpr(), gpr(input).changeBit(size_of(conversion.element) * 8), conversion.element);
    case Op::Decode: return decode(result_gpr().cvt64(), gpr(input));
    case Op::Encode: load(result_gpr(), input); return encode(result_gpr().cvt64());
    default: break;
  }
  // What is left takes the input's bits, or their low half.
  if (!is_in_register(input)) {
    Spot spot = spot_of(input);
    Type narrower = is_64_bit(input->type) || lives_in_xmm(conversion.type) ? conversion.type : Type::Int;
    if (lives_in_xmm(narrower)) return copy({spot, Spot::in(step().result), narrower});
    return mov(gpr_at(step().result, narrower), memory_at(spot, narrower));
  }
  if (lives_in_xmm(conversion.type)) {
    return is_64_bit(input->type) ? AVX_OR_SSE(movq, result_xmm(), gpr64(input))
                                  : AVX_OR_SSE(movd, result_xmm(), gpr(input).cvt32());
  }
  if (lives_in_xmm(input->type)) {
    return is_64_bit(input->type) ? AVX_OR_SSE(movq, result_gpr().cvt64(), xmm(input))
                                  : AVX_OR_SSE(movd, result_gpr().cvt32(), xmm(input));
  }
  conversion.is(Op::Convert) ? mov(result_gpr(), gpr(input).cvt32()) : load(result_gpr(), input);
}

}  // namespace minispot::lir
