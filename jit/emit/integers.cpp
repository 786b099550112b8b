// Integer arithmetic and conversions. A 32-bit result always clears its register's upper half.
#include <bit>

#include "base/check.h"
#include "jit/emit/instructions.h"

namespace minispot::lir {
namespace {

// xbyak's type for the operands of BMI instructions, with the width of `like`.
Xbyak::Reg32e as_wide_as(const Xbyak::Reg& like, const Xbyak::Reg& reg) {
  return Xbyak::Reg32e(reg.getIdx(), static_cast<int>(like.getBit()));
}

void emit_two_address(Emitter& masm, const Instruction& instruction) {
  Xbyak::Reg result = masm.result_gpr();
  auto [left, right] = masm.inputs_by_result();
  if (masm.is_in_register(left) && !masm.is_in(left, result)) {
    bool adds = instruction.is(Op::Add);
    if (adds && masm.is_in_register(right)) return masm.lea(result, ptr[masm.gpr64(left) + masm.gpr64(right)]);
    if (adds && right->is_immediate()) return masm.lea(result, ptr[masm.gpr64(left) + right->immediate]);
    if (instruction.is(Op::Sub) && right->is_immediate() && right->immediate != INT32_MIN) {
      return masm.lea(result, ptr[masm.gpr64(left) - right->immediate]);
    }
  }
  masm.load(result, left);
  if (!instruction.is(Op::Min) && !instruction.is(Op::Max)) {
    apply(masm, instruction.op, result, right);
    return masm.note_flags_of(&instruction);
  }
  if (!masm.is_in_register(right)) masm.load(kScratch, right);
  Xbyak::Reg other = masm.is_in_register(right) ? masm.gpr(right) : scratch(right->type);
  masm.cmp(result, other);
  masm.move_if(instruction.is(Op::Min) ? Cc::Greater : Cc::Less, result, other);
}

void emit_and(Emitter& masm, const Instruction& masked) {
  Xbyak::Reg32e result(masm.step().result, is_64_bit(masked.type) ? 64 : 32);
  Value value = masked.input(0);
  Value mask = masked.input(1);
  // The folded forms are those of jit/prepare/folding.cpp: bytes[i] & 0xff, x & ~y, x & -x and x & (x - 1).
  if (value->folded) return masm.movzx(result, masm.memory_of(*value));
  if (mask->folded && mask->is(Op::Not)) {
    Value inverted = mask->input(0);
    if (!masm.is_in_register(inverted)) masm.load(kScratch, inverted);
    Xbyak::Reg source = masm.is_in_register(inverted) ? masm.gpr(inverted) : scratch(masked.type);
    return masm.andn(result, as_wide_as(result, source), masm.operand(value));
  }
  if (mask->folded && !mask->is(Op::Load)) {
    return mask->is(Op::Neg) ? masm.blsi(result, masm.operand(value)) : masm.blsr(result, masm.operand(value));
  }
  if (masm.is_in_register(value)) {
    if (mask->is_constant(UINT8_MAX)) return masm.movzx(result.cvt32(), masm.gpr(value).cvt8());
    if (mask->is_constant(UINT16_MAX)) return masm.movzx(result.cvt32(), masm.gpr(value).cvt16());
    if (mask->is_constant(UINT32_MAX)) return masm.mov(result.cvt32(), masm.gpr(value).cvt32());
  }
  emit_two_address(masm, masked);
}

void emit_multiplication(Emitter& masm) {
  Xbyak::Reg result = masm.result_gpr();
  auto [left, right] = masm.inputs_by_result();
  if (!right->is_immediate()) {
    masm.load(result, left);
    return masm.imul(result, masm.operand(right));
  }
  int64_t factor = right->immediate;
  if (masm.is_in_register(left) && (factor == 2 || factor == 3 || factor == 5 || factor == 9)) {
    return masm.lea(result, ptr[masm.gpr64(left) + masm.gpr64(left) * static_cast<int>(factor - 1)]);
  }
  if (factor > 0 && std::has_single_bit<uint64_t>(factor)) {
    masm.load(result, left);
    return masm.shl(result, std::countr_zero<uint64_t>(factor));
  }
  masm.imul(result, masm.operand(left), static_cast<int32_t>(factor));
}

// Also the widening multiplications, which use the same registers.
void emit_division(Emitter& masm, const Instruction& division) {
  Type type = division.type;
  Xbyak::Reg low = gpr_at(place_of(Gpr::Rax), type);
  Value right = division.input(1);
  bool is_in_the_way = masm.is_in(right, rax) || masm.is_in(right, rdx);
  if (is_in_the_way) masm.load(kScratch, right);
  RegisterOrMemory divisor = is_in_the_way ? RegisterOrMemory(scratch(type)) : masm.operand(right);
  masm.load(low, division.input(0));
  if (division.is(Op::MulHigh)) return masm.imul(divisor);
  if (division.is(Op::UnsignedMulHigh)) return masm.mul(divisor);
  Label& done = masm.new_label();
  if (!right->is(Op::Constant) || right->is_constant(-1)) {
    // MIN_VALUE / -1 would fault.
    masm.cmp(divisor, -1);
    masm.je(masm.detour(done, [&masm, low] {
      masm.neg(low);
      masm.xor_(edx, edx);
    }));
  }
  is_64_bit(type) ? masm.cqo() : masm.cdq();
  masm.idiv(divisor);
  masm.L(done);
}

void emit_shift(Emitter& masm, const Instruction& shift) {
  Xbyak::Reg result = masm.result_gpr();
  Value value = shift.input(0);
  Value count = shift.input(1);
  auto shift_by = [&](const auto& amount) {
    switch (shift.op) {
      case Op::Shl: return masm.shl(result, amount);
      case Op::Shr: return masm.sar(result, amount);
      case Op::UnsignedShr: return masm.shr(result, amount);
      default: return masm.rol(result, amount);
    }
  };
  bool rotates = shift.is(Op::RotateLeft);
  Xbyak::Reg32e wide = as_wide_as(result, result);
  if (count->is(Op::Constant)) {
    int mask = static_cast<int>(result.getBit()) - 1;
    int amount = static_cast<int>(count->immediate) & mask;
    if (rotates && masm.cpu.bmi2 && masm.is_in_register(value)) return masm.rorx(wide, masm.gpr(value), -amount & mask);
    if (shift.is(Op::Shl) && amount == 1 && masm.is_in_register(value))
      return masm.lea(result, ptr[masm.gpr64(value) + masm.gpr64(value)]);
    masm.load(result, value);
    return shift_by(amount);
  }
  if (rotates || !masm.cpu.bmi2) {
    masm.load(ecx, count);
    masm.load(result, value);
    return shift_by(cl);
  }
  Xbyak::Reg32e amount = as_wide_as(result, masm.gpr(count));
  if (shift.is(Op::Shl)) return masm.shlx(wide, masm.operand(value), amount);
  shift.is(Op::Shr) ? masm.sarx(wide, masm.operand(value), amount) : masm.shrx(wide, masm.operand(value), amount);
}

void emit_zero_count(Emitter& masm, const Instruction& count) {
  Value input = count.input(0);
  Xbyak::Reg result = gpr_at(masm.step().result, input->type);
  bool leading = count.is(Op::LeadingZeros);
  if (leading && masm.cpu.lzcnt) return masm.lzcnt(result, masm.operand(input));
  if (!leading && masm.cpu.bmi1) return masm.tzcnt(result, masm.operand(input));
  uint32_t bits = result.getBit();
  leading ? masm.bsr(result, masm.operand(input)) : masm.bsf(result, masm.operand(input));
  // The index of the highest bit becomes a count by flipping its bits.
  masm.mov(kScratch.cvt32(), leading ? 2 * bits - 1 : bits);
  masm.cmovz(result.cvt32(), kScratch.cvt32());
  if (leading) masm.xor_(result.cvt32(), bits - 1);
}

// GFNI multiplies each byte by a matrix of bits.
void emit_bit_reversal(Emitter& masm, const Instruction& instruction) {
  constexpr uint64_t kMirror = 0x8040'2010'0804'0201;
  masm.vmovq(kFloatScratch, masm.gpr64(instruction.input(0)));
  masm.vgf2p8affineqb(kFloatScratch, kFloatScratch, masm.repeated_constant(kMirror, sizeof kMirror, Type::Vector128),
                      0);
  masm.vmovq(masm.result_gpr().cvt64(), kFloatScratch);
  masm.bswap(as_wide_as(masm.result_gpr(), masm.result_gpr()));
}

void emit_integer_unary(Emitter& masm, const Instruction& instruction) {
  Value input = instruction.input(0);
  Xbyak::Reg result = gpr_at(masm.step().result, input->type);
  if (instruction.is(Op::BitCount)) {
    // Some processors wait for the old value of the destination.
    if (!masm.is_in(input, result)) masm.xor_(result.cvt32(), result.cvt32());
    return masm.popcnt(result, masm.operand(input));
  }
  masm.load(result, input);
  switch (instruction.op) {
    case Op::Neg: return masm.neg(result);
    case Op::Not: return masm.not_(result);
    case Op::ReverseBytes: return masm.bswap(as_wide_as(result, result));
    case Op::Abs: {
      Xbyak::Reg original =
          masm.is_in_register(input) && !masm.is_in(input, result) ? masm.gpr(input) : scratch(input->type);
      if (original == scratch(input->type)) masm.mov(original, result);
      masm.neg(result);
      return masm.cmovl(result, original);
    }
    default: fatal("{} is no integer operation", name_of(instruction.op));
  }
}

}  // namespace

void emit_integer_operation(Emitter& masm, const Instruction& instruction) {
  switch (instruction.op) {
    case Op::And: return emit_and(masm, instruction);
    case Op::Add:
    case Op::Sub:
    case Op::Or:
    case Op::Xor:
    case Op::Min:
    case Op::Max: return emit_two_address(masm, instruction);
    case Op::Mul: return emit_multiplication(masm);
    case Op::Div:
    case Op::Rem:
    case Op::MulHigh:
    case Op::UnsignedMulHigh: return emit_division(masm, instruction);
    case Op::Shl:
    case Op::Shr:
    case Op::UnsignedShr:
    case Op::RotateLeft: return emit_shift(masm, instruction);
    case Op::LeadingZeros:
    case Op::TrailingZeros: return emit_zero_count(masm, instruction);
    case Op::CompressBits:
    case Op::ExpandBits: {
      const Xbyak::Reg32e result = as_wide_as(masm.result_gpr(), masm.result_gpr());
      const Xbyak::Reg32e value = as_wide_as(result, masm.gpr(instruction.input(0)));
      const Xbyak::Reg32e mask = as_wide_as(result, masm.gpr(instruction.input(1)));
      return instruction.is(Op::CompressBits) ? masm.pext(result, value, mask) : masm.pdep(result, value, mask);
    }
    case Op::ReverseBits: return emit_bit_reversal(masm, instruction);
    case Op::AddIfBelow:
      masm.load(masm.result_gpr(), instruction.input(0));
      masm.cmp(masm.gpr(instruction.input(1)), static_cast<uint32_t>(instruction.input(2)->immediate));
      return masm.adc(masm.result_gpr(), 0);
    case Op::Lea: return masm.lea(masm.result_gpr(), ptr[masm.address_of(*instruction.input(0))]);
    default: return emit_integer_unary(masm, instruction);
  }
}

void emit_conversion(Emitter& masm, const Instruction& conversion) {
  Value input = conversion.input(0);
  if (conversion.is(Op::Convert)) {
    if (is_floating(conversion.type)) return emit_to_float(masm, conversion);
    if (is_floating(input->type)) return emit_from_float(masm, conversion);
    if (conversion.type == Type::Long) return masm.movsxd(masm.result_gpr().cvt64(), masm.operand(input));
  }
  if (const BasicType to = conversion.element; conversion.is(Op::Narrow)) {
    return masm.extend(masm.result_gpr(), masm.gpr(input).changeBit(size_of(to) * 8), to);
  }
  if (conversion.is(Op::ConvertHalf)) return emit_half_conversion(masm, conversion);
  if (conversion.is(Op::Decode)) return masm.decode(masm.result_gpr().cvt64(), masm.gpr(input));
  // What is left takes the input's bits, or their low half.
  if (!masm.is_in_register(input)) {
    Spot spot = masm.spot_of(input);
    Type narrower = is_64_bit(input->type) || lives_in_xmm(conversion.type) ? conversion.type : Type::Int;
    if (lives_in_xmm(narrower)) return emit_copy(masm, {spot, Spot::in(masm.step().result), narrower});
    return masm.mov(gpr_at(masm.step().result, narrower), masm.memory_at(spot, narrower));
  }
  if (lives_in_xmm(conversion.type)) {
    return is_64_bit(input->type) ? AVX_OR_SSE(movq, masm.result_xmm(), masm.gpr64(input))
                                  : AVX_OR_SSE(movd, masm.result_xmm(), masm.gpr(input).cvt32());
  }
  if (lives_in_xmm(input->type)) {
    return is_64_bit(input->type) ? AVX_OR_SSE(movq, masm.result_gpr().cvt64(), masm.xmm(input))
                                  : AVX_OR_SSE(movd, masm.result_gpr().cvt32(), masm.xmm(input));
  }
  conversion.is(Op::Convert) ? masm.mov(masm.result_gpr(), masm.gpr(input).cvt32())
                             : masm.load(masm.result_gpr(), input);
}

void apply(Emitter& masm, Op op, const Xbyak::Operand& destination, Value right) {
  auto with = [&](const auto& source) {
    switch (op) {
      case Op::Add: return masm.add(destination, source);
      case Op::Sub: return masm.sub(destination, source);
      case Op::And: return masm.and_(destination, source);
      case Op::Or: return masm.or_(destination, source);
      case Op::Xor: return masm.xor_(destination, source);
      default: UNREACHABLE();
    }
  };
  if (right->is_immediate()) return with(static_cast<uint32_t>(right->immediate));
  with(masm.operand(right));
}

}  // namespace minispot::lir
