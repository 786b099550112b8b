// Scalar floating point. An instruction that writes only part of its destination takes the rest from its own input, or
// from a zeroed register, so that it never waits for an unrelated result.
#include "base/check.h"
#include "jit/emit/emitter.h"

namespace minispot::lir {
namespace {

// The immediates of `roundsd`; the highest bit suppresses the inexact exception.
constexpr uint8_t kRoundToNearest = 0b1000;
constexpr uint8_t kRoundDown = 0b1001;
constexpr uint8_t kRoundUp = 0b1010;

SimdForm scalar_form(Op op, Type type) {
  bool is_float = type == Type::Float;
  switch (op) {
    case Op::Add: return is_float ? SIMD_FORM(addss) : SIMD_FORM(addsd);
    case Op::Sub: return is_float ? SIMD_FORM(subss) : SIMD_FORM(subsd);
    case Op::Mul: return is_float ? SIMD_FORM(mulss) : SIMD_FORM(mulsd);
    case Op::Div: return is_float ? SIMD_FORM(divss) : SIMD_FORM(divsd);
    case Op::Min: return is_float ? SIMD_FORM(minss) : SIMD_FORM(minsd);
    case Op::Max: return is_float ? SIMD_FORM(maxss) : SIMD_FORM(maxsd);
    case Op::Sqrt: return is_float ? SIMD_FORM(sqrtss) : SIMD_FORM(sqrtsd);
    default: fatal("{} is no floating-point operation", name_of(op));
  }
}

}  // namespace

// Without AVX, `right` is not the destination unless `left` is too.
void Emitter::simd(SimdForm form, const Xmm& destination, const Xmm& left, const Xbyak::Operand& right) {
  if (cpu_.avx) return form.avx(*this, destination, left, right);
  if (destination != left) movaps(destination, left);
  form.sse(*this, destination, right);
}

void Emitter::compare_floats(const Xmm& left, const Xbyak::Operand& right, Type type) {
  type == Type::Float ? AVX_OR_SSE(ucomiss, left, right) : AVX_OR_SSE(ucomisd, left, right);
}

void Emitter::emit_float_operation(const Instruction& instruction) {
  Xmm result = result_xmm();
  Value first = instruction.input(0);
  switch (instruction.op) {
    case Op::Min:
    case Op::Max: return emit_float_extreme(instruction);
    case Op::Neg:
    case Op::Abs:
    case Op::CopySign:
      return emit_sign_operation(instruction, instruction.type == Type::Float ? BasicType::Float : BasicType::Double);
    case Op::Floor:
    case Op::Ceil:
    case Op::Rint: return emit_rounding(instruction);
    case Op::Sqrt: return simd(scalar_form(Op::Sqrt, instruction.type), result, xmm(first), xmm(first));
    case Op::MultiplyAdd: {
      load(result, first);
      Xmm factor = xmm(instruction.input(1));
      return instruction.type == Type::Float ? vfmadd231ss(result, factor, operand(instruction.input(2)))
                                             : vfmadd231sd(result, factor, operand(instruction.input(2)));
    }
    default: return emit_simd_binary(instruction, scalar_form(instruction.op, instruction.type));
  }
}

void Emitter::emit_simd_binary(const Instruction& instruction, SimdForm form) {
  if (cpu_.avx) return simd(form, result_xmm(), xmm(instruction.input(0)), operand(instruction.input(1)));
  auto [left, right] = inputs_by_result(instruction);
  load(result_xmm(), left);
  simd(form, result_xmm(), result_xmm(), operand(right));
}

// `minsd` is Java's min unless the operands are equal, as 0.0 and -0.0 are, or unordered.
void Emitter::emit_float_extreme(const Instruction& extreme) {
  auto [left, right] = inputs_by_result(extreme);
  Xmm result = result_xmm();
  Xmm other = xmm(right);
  Label& done = new_label();
  load(result, left);
  compare_floats(result, other, extreme.type);
  je(detour(done, [this, &extreme, &done, result, other] {
    Label unordered;
    jp(unordered, T_SHORT);
    simd(extreme.is(Op::Min) ? SIMD_FORM(orps) : SIMD_FORM(andps), result, result, other);
    jmp(done);
    L(unordered);
    simd(scalar_form(Op::Add, extreme.type), result, result, other);
  }));
  simd(scalar_form(extreme.op, extreme.type), result, result, other);
  L(done);
}

// Serves vectors too.
void Emitter::emit_sign_operation(const Instruction& instruction, BasicType lane) {
  int bytes = size_of(lane);
  uint64_t sign = uint64_t{1} << (bytes * 8 - 1);
  Type type = instruction.type;
  Xmm result = result_xmm();
  Xmm input = xmm(instruction.input(0));
  if (instruction.is(Op::Neg)) return simd(SIMD_FORM(xorps), result, input, repeated_constant(sign, bytes, type));
  bool copies_sign = instruction.is(Op::CopySign);
  if (copies_sign)
    simd(SIMD_FORM(andps), kFloatScratch, xmm(instruction.input(1)), repeated_constant(sign, bytes, type));
  simd(SIMD_FORM(andps), result, input, repeated_constant(~sign, bytes, type));
  if (copies_sign) simd(SIMD_FORM(orps), result, result, kFloatScratch);
}

void Emitter::emit_rounding(const Instruction& rounding) {
  uint8_t mode = rounding.is(Op::Floor) ? kRoundDown : rounding.is(Op::Ceil) ? kRoundUp : kRoundToNearest;
  Xmm result = result_xmm();
  Xmm input = xmm(rounding.input(0));
  bool is_float = rounding.type == Type::Float;
  if (cpu_.avx) return is_float ? vroundss(result, input, input, mode) : vroundsd(result, input, input, mode);
  load(result, rounding.input(0));
  is_float ? roundss(result, result, mode) : roundsd(result, result, mode);
}

void Emitter::emit_to_float(const Instruction& conversion) {
  Value input = conversion.input(0);
  Xmm result = result_xmm();
  bool to_float = conversion.type == Type::Float;
  if (is_floating(input->type)) {
    return simd(to_float ? SIMD_FORM(cvtsd2ss) : SIMD_FORM(cvtss2sd), result, xmm(input), xmm(input));
  }
  // Only the encoding with a register tells the two widths of the source apart without AVX.
  Xbyak::Reg source = is_in_register(input) ? gpr(input) : scratch(input->type);
  load(source, input);
  simd(SIMD_FORM(xorps), result, result, result);
  simd(to_float ? SIMD_FORM(cvtsi2ss) : SIMD_FORM(cvtsi2sd), result, result, source);
}

// The processor answers MIN_VALUE for NaN and for all that is out of range.
void Emitter::emit_from_float(const Instruction& conversion) {
  Value input = conversion.input(0);
  Xbyak::Reg32e result(step().result, is_64_bit(conversion.type) ? 64 : 32);
  Xmm source = xmm(input);
  auto truncate = [&](const auto& sized) {
    input->type == Type::Float ? AVX_OR_SSE(cvttss2si, sized, source) : AVX_OR_SSE(cvttsd2si, sized, source);
  };
  is_64_bit(conversion.type) ? truncate(result.cvt64()) : truncate(result.cvt32());
  Label& done = new_label();
  cmp(result, 1);
  jo(detour(done, [this, &done, input, result, source] {
    Label is_nan;
    simd(SIMD_FORM(xorps), kFloatScratch, kFloatScratch, kFloatScratch);
    compare_floats(source, kFloatScratch, input->type);
    jp(is_nan, T_SHORT);
    jb(done);
    not_(result);
    jmp(done);
    L(is_nan);
    xor_(result, result);
  }));
  L(done);
}

}  // namespace minispot::lir
