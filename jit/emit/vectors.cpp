// Vector instructions: AVX2 on 256 bits, and AVX or SSE4 on 128.
#include "base/check.h"
#include "jit/emit/emitter.h"
#include "jit/vector_support.h"

namespace minispot::lir {
namespace {

constexpr int kHalfBytes = 16;
constexpr uint8_t kZeroByte = 0x80;  // in the control of `pshufb`
// The controls of `pshufd`.
constexpr uint8_t kSwapPairs = 0b01001110;
constexpr uint8_t kSwapNeighbors = 0b10110001;
constexpr uint8_t kRepeatLowPair = 0b01000100;

bool is_shift(Op op) { return op == Op::Shl || op == Op::Shr || op == Op::UnsignedShr; }
int bytes_in(Type vector) { return vector == Type::Vector256 ? 2 * kHalfBytes : kHalfBytes; }
Xmm low_half(const Xmm& vector) { return Xmm(vector.getIdx()); }
Xmm holding(int bytes, const Xmm& vector) {
  return bytes > kHalfBytes ? Xbyak::Ymm(vector.getIdx()) : low_half(vector);
}

SimdForm floating_form(Op op, bool is_float) {
  switch (op) {
    case Op::Add: return is_float ? SIMD_FORM(addps) : SIMD_FORM(addpd);
    case Op::Sub: return is_float ? SIMD_FORM(subps) : SIMD_FORM(subpd);
    case Op::Mul: return is_float ? SIMD_FORM(mulps) : SIMD_FORM(mulpd);
    case Op::Div: return is_float ? SIMD_FORM(divps) : SIMD_FORM(divpd);
    default: return {};
  }
}

SimdForm by_size(BasicType lane, SimdForm one, SimdForm two, SimdForm four, SimdForm eight) {
  return std::array{one, two, four, eight}[std::countr_zero<unsigned>(size_of(lane))];
}

// A shift's right operand is a count in a vector register.
SimdForm vector_form(Op op, BasicType lane) {
  if (minispot::is_floating(lane)) return floating_form(op, lane == BasicType::Float);
  bool is_char = lane == BasicType::Char;
  switch (op) {
    case Op::Add: return by_size(lane, SIMD_FORM(paddb), SIMD_FORM(paddw), SIMD_FORM(paddd), SIMD_FORM(paddq));
    case Op::Sub: return by_size(lane, SIMD_FORM(psubb), SIMD_FORM(psubw), SIMD_FORM(psubd), SIMD_FORM(psubq));
    case Op::Mul: return by_size(lane, {}, SIMD_FORM(pmullw), SIMD_FORM(pmulld), {});
    case Op::Min:
      return is_char ? SIMD_FORM(pminuw) : by_size(lane, SIMD_FORM(pminsb), SIMD_FORM(pminsw), SIMD_FORM(pminsd), {});
    case Op::Max:
      return is_char ? SIMD_FORM(pmaxuw) : by_size(lane, SIMD_FORM(pmaxsb), SIMD_FORM(pmaxsw), SIMD_FORM(pmaxsd), {});
    case Op::And: return SIMD_FORM(pand);
    case Op::Or: return SIMD_FORM(por);
    case Op::Xor: return SIMD_FORM(pxor);
    case Op::Shl: return by_size(lane, {}, SIMD_FORM(psllw), SIMD_FORM(pslld), SIMD_FORM(psllq));
    case Op::Shr: return is_char ? SIMD_FORM(psrlw) : by_size(lane, {}, SIMD_FORM(psraw), SIMD_FORM(psrad), {});
    case Op::UnsignedShr: return by_size(lane, {}, SIMD_FORM(psrlw), SIMD_FORM(psrld), SIMD_FORM(psrlq));
    default: return {};
  }
}

}  // namespace

Type widest_vector() { return cpu_features().avx2 ? Type::Vector256 : Type::Vector128; }

bool supports_vector(Op op, BasicType lane) {
  if (lane == BasicType::Reference) return false;
  switch (op) {
    case Op::Neg: return true;
    case Op::Not: return !minispot::is_floating(lane);
    case Op::Abs: return lane != BasicType::Long && lane != BasicType::Char;
    case Op::Sqrt: return minispot::is_floating(lane);
    default: return vector_form(op, lane).sse != nullptr;
  }
}

bool supports_reduction(Op op, BasicType lane) {
  return (lane == BasicType::Int || lane == BasicType::Long) && has_any(op, Commutes) && supports_vector(op, lane);
}

bool supports_lane_conversion(BasicType to, BasicType from) {
  if (minispot::is_floating(to)) return from == BasicType::Int || minispot::is_floating(from);
  return !minispot::is_floating(from) && from != BasicType::Reference;
}

void Emitter::emit_vector_operation(const Instruction& instruction) {
  GUARANTEE(supports_vector(instruction.op, instruction.element));
  if (instruction.inputs.size() == 1) return emit_vector_unary(instruction);
  if (is_shift(instruction.op)) return emit_vector_shift(instruction);
  emit_simd_binary(instruction, vector_form(instruction.op, instruction.element));
}

void Emitter::emit_vector_unary(const Instruction& instruction) {
  BasicType lane = instruction.element;
  Xmm result = result_xmm();
  Xmm input = xmm(instruction.input(0));
  if (instruction.is(Op::Sqrt)) {
    return lane == BasicType::Float ? AVX_OR_SSE(sqrtps, result, input) : AVX_OR_SSE(sqrtpd, result, input);
  }
  if (minispot::is_floating(lane)) return emit_sign_operation(instruction, lane);
  if (instruction.is(Op::Abs)) {
    if (lane == BasicType::Int) return AVX_OR_SSE(pabsd, result, input);
    return lane == BasicType::Short ? AVX_OR_SSE(pabsw, result, input) : AVX_OR_SSE(pabsb, result, input);
  }
  // -x is ~x - (-1).
  Xmm ones = float_scratch(instruction.type);
  simd(SIMD_FORM(pcmpeqd), ones, ones, ones);
  simd(SIMD_FORM(pxor), result, input, ones);
  if (instruction.is(Op::Neg)) simd(vector_form(Op::Sub, lane), result, result, ones);
}

void Emitter::emit_vector_shift(const Instruction& shift) {
  Value count = shift.input(1);
  Xmm result = result_xmm();
  Xmm input = xmm(shift.input(0));
  if (count->is(Op::Constant) && cpu_.avx && size_of(shift.element) >= size_of(BasicType::Int)) {
    auto amount = static_cast<uint8_t>(count->immediate);
    bool is_int = shift.element == BasicType::Int;
    if (shift.is(Op::Shr)) return vpsrad(result, input, amount);
    if (shift.is(Op::Shl)) return is_int ? vpslld(result, input, amount) : vpsllq(result, input, amount);
    return is_int ? vpsrld(result, input, amount) : vpsrlq(result, input, amount);
  }
  SimdForm form = vector_form(shift.op, shift.element);
  if (count->is(Op::Constant))
    return simd(form, result, input, repeated_constant(count->immediate, kWordSize, Type::Vector128));
  AVX_OR_SSE(movd, kFloatScratch, gpr(count).cvt32());
  simd(form, result, input, kFloatScratch);
}

void Emitter::emit_broadcast(const Instruction& broadcast) {
  Value scalar = broadcast.input(0);
  int bytes = size_of(broadcast.element);
  Xmm result = result_xmm();
  Xmm low = lives_in_xmm(scalar->type) ? xmm(scalar) : low_half(result);
  if (scalar->type == Type::Long) AVX_OR_SSE(movq, low, gpr64(scalar));
  if (scalar->type == Type::Int) AVX_OR_SSE(movd, low, gpr(scalar).cvt32());
  if (cpu_.avx2) {
    if (bytes <= 2) return bytes == 1 ? vpbroadcastb(result, low) : vpbroadcastw(result, low);
    return bytes == 4 ? vpbroadcastd(result, low) : vpbroadcastq(result, low);
  }
  if (bytes >= 4) return AVX_OR_SSE(pshufd, result, low, bytes == 4 ? 0 : kRepeatLowPair);
  constexpr uint64_t kByteIndices = 0x0100;
  simd(SIMD_FORM(pshufb), result, low, repeated_constant(kByteIndices, bytes, Type::Vector128));
}

void Emitter::emit_reduction(const Instruction& reduction) {
  SimdForm form = vector_form(reduction.inner, reduction.element);
  Xmm input = xmm(reduction.input(0));
  Xmm partial = xmm_at(step().temp, Type::Vector128);
  if (input.isYMM()) {
    vextracti128(partial, Xbyak::Ymm(input.getIdx()), 1);
    simd(form, partial, partial, low_half(input));
  } else {
    AVX_OR_SSE(movaps, partial, input);
  }
  AVX_OR_SSE(pshufd, kFloatScratch, partial, kSwapPairs);
  simd(form, partial, partial, kFloatScratch);
  if (reduction.type == Type::Long) return AVX_OR_SSE(movq, result_gpr().cvt64(), partial);
  AVX_OR_SSE(pshufd, kFloatScratch, partial, kSwapNeighbors);
  simd(form, partial, partial, kFloatScratch);
  AVX_OR_SSE(movd, result_gpr().cvt32(), partial);
}

void Emitter::emit_lane_conversion(const Instruction& conversion) {
  using enum BasicType;
  BasicType to = conversion.element;
  auto from = static_cast<BasicType>(conversion.detail);
  GUARANTEE(supports_lane_conversion(to, from));
  Value input = conversion.input(0);
  int lanes = std::min(bytes_in(input->type) / size_of(from), bytes_in(conversion.type) / size_of(to));
  Xmm result = holding(lanes * size_of(to), result_xmm());
  Xmm source = holding(lanes * size_of(from), xmm(input));
  if (from == Int && to == Float) return AVX_OR_SSE(cvtdq2ps, result, source);
  if (size_of(to) == size_of(from)) return AVX_OR_SSE(movaps, result, source);
  if (to == Float) return AVX_OR_SSE(cvtpd2ps, result, source);
  if (to == Double) return from == Int ? AVX_OR_SSE(cvtdq2pd, result, source) : AVX_OR_SSE(cvtps2pd, result, source);
  if (size_of(to) < size_of(from)) return emit_lane_narrowing(result, source, size_of(from), size_of(to));
  switch (from) {
    case Int: return AVX_OR_SSE(pmovsxdq, result, source);
    case Short: return to == Int ? AVX_OR_SSE(pmovsxwd, result, source) : AVX_OR_SSE(pmovsxwq, result, source);
    case Char: return to == Int ? AVX_OR_SSE(pmovzxwd, result, source) : AVX_OR_SSE(pmovzxwq, result, source);
    default:
      if (to == Long) return AVX_OR_SSE(pmovsxbq, result, source);
      return to == Int ? AVX_OR_SSE(pmovsxbd, result, source) : AVX_OR_SSE(pmovsxbw, result, source);
  }
}

// Each half gathers the low bytes of its lanes where they belong in the result, and the halves are then combined.
void Emitter::emit_lane_narrowing(const Xmm& destination, const Xmm& source, int from_bytes, int to_bytes) {
  std::array<uint8_t, 2 * kHalfBytes> control;
  control.fill(kZeroByte);
  int gathered = kHalfBytes / from_bytes * to_bytes;
  for (int i = 0; i < gathered; i++) {
    control[i] = control[kHalfBytes + gathered + i] = i / to_bytes * from_bytes + i % to_bytes;
  }
  Xbyak::Address shuffle = ptr[rip + data_constant(control.data(), control.size())];
  if (!source.isYMM()) return simd(SIMD_FORM(pshufb), destination, source, shuffle);
  Xbyak::Ymm halves(kScratchXmm);
  vpshufb(halves, source, shuffle);
  vextracti128(destination, halves, 1);
  vpor(destination, destination, kFloatScratch);
}

}  // namespace minispot::lir
