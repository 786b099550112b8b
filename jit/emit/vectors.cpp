// Vector instructions: AVX-512 on 512 bits, AVX2 on 256, and AVX or SSE4 on 128.
#include "base/check.h"
#include "jit/emit/instructions.h"
#include "jit/vector_support.h"

namespace minispot::lir {
namespace {

constexpr int kHalfBytes = 16;
constexpr uint8_t kZeroByte = 0x80;   // in the control of `pshufb`
constexpr uint8_t kAlwaysOne = 0xff;  // the truth table of `vpternlogd`
// The controls of `pshufd`.
constexpr uint8_t kSwapPairs = 0b01001110;
constexpr uint8_t kSwapNeighbors = 0b10110001;
constexpr uint8_t kRepeatLowPair = 0b01000100;

Xmm low_half(const Xmm& vector) { return Xmm(vector.getIdx()); }
Xmm holding(int bytes, const Xmm& vector) {
  if (bytes > 2 * kHalfBytes) return Xbyak::Zmm(vector.getIdx());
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

// The integer forms of these have other names on 512 bits.
SimdForm bitwise_form(Op op, Type vector) {
  if (vector == Type::Vector512)
    return op == Op::And ? SIMD_FORM(andps) : op == Op::Or ? SIMD_FORM(orps) : SIMD_FORM(xorps);
  return op == Op::And ? SIMD_FORM(pand) : op == Op::Or ? SIMD_FORM(por) : SIMD_FORM(pxor);
}

SimdForm comparison_form(Condition condition, BasicType lane) {
  bool is_float = lane == BasicType::Float;
  switch (condition) {
    case Condition::Less: return is_float ? SIMD_FORM(cmpltps) : SIMD_FORM(cmpltpd);
    case Condition::LessEqual: return is_float ? SIMD_FORM(cmpleps) : SIMD_FORM(cmplepd);
    case Condition::Greater:
      return by_size(lane, SIMD_FORM(pcmpgtb), SIMD_FORM(pcmpgtw), SIMD_FORM(pcmpgtd), SIMD_FORM(pcmpgtq));
    default:
      if (minispot::is_floating(lane)) return is_float ? SIMD_FORM(cmpeqps) : SIMD_FORM(cmpeqpd);
      return by_size(lane, SIMD_FORM(pcmpeqb), SIMD_FORM(pcmpeqw), SIMD_FORM(pcmpeqd), SIMD_FORM(pcmpeqq));
  }
}

// An instruction that only AVX-512 has.
#define EVEX_FORM(mnemonic)                                                                                          \
  (cpu_features().avx512 ? SimdForm{nullptr, [](Xbyak::CodeGenerator& code, const Xmm& to, const Xmm& left,          \
                                                const Xbyak::Operand& right) { code.v##mnemonic(to, left, right); }} \
                         : SimdForm{})

// A shift's right operand is a count in a vector register.
SimdForm vector_form(Op op, BasicType lane, Type vector = Type::Vector128) {
  if (op == Op::And || op == Op::Or || op == Op::Xor) return bitwise_form(op, vector);
  if (minispot::is_floating(lane)) return floating_form(op, lane == BasicType::Float);
  bool is_char = lane == BasicType::Char;
  switch (op) {
    case Op::Add: return by_size(lane, SIMD_FORM(paddb), SIMD_FORM(paddw), SIMD_FORM(paddd), SIMD_FORM(paddq));
    case Op::Sub: return by_size(lane, SIMD_FORM(psubb), SIMD_FORM(psubw), SIMD_FORM(psubd), SIMD_FORM(psubq));
    case Op::Mul: return by_size(lane, {}, SIMD_FORM(pmullw), SIMD_FORM(pmulld), EVEX_FORM(pmullq));
    case Op::MulLowInts: return by_size(lane, {}, {}, {}, SIMD_FORM(pmuludq));
    case Op::Min:
      return is_char ? SIMD_FORM(pminuw)
                     : by_size(lane, SIMD_FORM(pminsb), SIMD_FORM(pminsw), SIMD_FORM(pminsd), EVEX_FORM(pminsq));
    case Op::Max:
      return is_char ? SIMD_FORM(pmaxuw)
                     : by_size(lane, SIMD_FORM(pmaxsb), SIMD_FORM(pmaxsw), SIMD_FORM(pmaxsd), EVEX_FORM(pmaxsq));
    case Op::Shl: return by_size(lane, {}, SIMD_FORM(psllw), SIMD_FORM(pslld), SIMD_FORM(psllq));
    case Op::Shr:
      return is_char ? SIMD_FORM(psrlw) : by_size(lane, {}, SIMD_FORM(psraw), SIMD_FORM(psrad), EVEX_FORM(psraq));
    case Op::UnsignedShr: return by_size(lane, {}, SIMD_FORM(psrlw), SIMD_FORM(psrld), SIMD_FORM(psrlq));
    default: return {};
  }
}

void emit_shift_by_lanes(Emitter& masm, const Instruction& shift) {
  GUARANTEE(supports_shift_by_lanes(shift.op, shift.element));
  const Xmm result = masm.result_xmm();
  const Xmm input = masm.xmm(shift.input(0));
  const Xmm counts = masm.xmm(shift.input(1));
  const bool is_int = shift.element == BasicType::Int;
  if (shift.is(Op::Shr)) return masm.vpsravd(result, input, counts);
  if (shift.is(Op::Shl)) return is_int ? masm.vpsllvd(result, input, counts) : masm.vpsllvq(result, input, counts);
  is_int ? masm.vpsrlvd(result, input, counts) : masm.vpsrlvq(result, input, counts);
}

void emit_vector_unary(Emitter& masm, const Instruction& instruction) {
  BasicType lane = instruction.element;
  Xmm result = masm.result_xmm();
  Xmm input = masm.xmm(instruction.input(0));
  if (instruction.is(Op::Sqrt)) {
    return lane == BasicType::Float ? AVX_OR_SSE(sqrtps, result, input) : AVX_OR_SSE(sqrtpd, result, input);
  }
  if (minispot::is_floating(lane)) return emit_sign_operation(masm, instruction, lane);
  if (instruction.is(Op::BitCount))
    return lane == BasicType::Int ? masm.vpopcntd(result, input) : masm.vpopcntq(result, input);
  if (instruction.is(Op::Abs)) {
    if (lane == BasicType::Int) return AVX_OR_SSE(pabsd, result, input);
    return lane == BasicType::Short ? AVX_OR_SSE(pabsw, result, input) : AVX_OR_SSE(pabsb, result, input);
  }
  // -x is ~x - (-1).
  Xmm ones = float_scratch(instruction.type);
  ones.isZMM() ? masm.vpternlogd(ones, ones, ones, kAlwaysOne) : masm.simd(SIMD_FORM(pcmpeqd), ones, ones, ones);
  masm.simd(bitwise_form(Op::Xor, instruction.type), result, input, ones);
  if (instruction.is(Op::Neg)) masm.simd(vector_form(Op::Sub, lane), result, result, ones);
}

void emit_vector_shift(Emitter& masm, const Instruction& shift) {
  Value count = shift.input(1);
  Xmm result = masm.result_xmm();
  Xmm input = masm.xmm(shift.input(0));
  if (count->is(Op::Constant) && masm.cpu.avx && size_of(shift.element) >= size_of(BasicType::Int)) {
    auto amount = static_cast<uint8_t>(count->immediate);
    bool is_int = shift.element == BasicType::Int;
    if (shift.is(Op::Shr)) return is_int ? masm.vpsrad(result, input, amount) : masm.vpsraq(result, input, amount);
    if (shift.is(Op::Shl)) return is_int ? masm.vpslld(result, input, amount) : masm.vpsllq(result, input, amount);
    return is_int ? masm.vpsrld(result, input, amount) : masm.vpsrlq(result, input, amount);
  }
  SimdForm form = vector_form(shift.op, shift.element);
  if (count->is(Op::Constant))
    return masm.simd(form, result, input, masm.repeated_constant(count->immediate, kWordSize, Type::Vector128));
  AVX_OR_SSE(movd, kFloatScratch, masm.gpr(count).cvt32());
  masm.simd(form, result, input, kFloatScratch);
}

void emit_vector_multiply_add(Emitter& masm, const Instruction& instruction) {
  const Xmm result = masm.result_xmm();
  masm.load(result, instruction.input(0));
  const Xmm factor = masm.xmm(instruction.input(1));
  instruction.element == BasicType::Float ? masm.vfmadd231ps(result, factor, masm.operand(instruction.input(2)))
                                          : masm.vfmadd231pd(result, factor, masm.operand(instruction.input(2)));
}

void emit_broadcast(Emitter& masm, const Instruction& broadcast) {
  Value scalar = broadcast.input(0);
  int bytes = size_of(broadcast.element);
  Xmm result = masm.result_xmm();
  if (scalar->folded)
    return bytes == 4 ? masm.vpbroadcastd(result, masm.operand(scalar))
                      : masm.vpbroadcastq(result, masm.operand(scalar));
  Xmm low = lives_in_xmm(scalar->type) ? masm.xmm(scalar) : low_half(result);
  if (scalar->type == Type::Long) AVX_OR_SSE(movq, low, masm.gpr64(scalar));
  if (scalar->type == Type::Int) AVX_OR_SSE(movd, low, masm.gpr(scalar).cvt32());
  if (masm.cpu.avx2) {
    if (bytes <= 2) return bytes == 1 ? masm.vpbroadcastb(result, low) : masm.vpbroadcastw(result, low);
    return bytes == 4 ? masm.vpbroadcastd(result, low) : masm.vpbroadcastq(result, low);
  }
  if (bytes >= 4) return AVX_OR_SSE(pshufd, result, low, bytes == 4 ? 0 : kRepeatLowPair);
  constexpr uint64_t kByteIndices = 0x0100;
  masm.simd(SIMD_FORM(pshufb), result, low, masm.repeated_constant(kByteIndices, bytes, Type::Vector128));
}

void emit_lane_numbers(Emitter& masm, const Instruction& numbers) {
  std::array<uint8_t, bytes_in(Type::Vector512)> bytes = {};
  for (size_t at = 0; at < bytes.size(); at += size_of(numbers.element)) bytes[at] = at / size_of(numbers.element);
  AVX_OR_SSE(movups, masm.result_xmm(), ptr[rip + masm.data_constant(bytes.data(), bytes_in(numbers.type))]);
}

// On 512 bits a comparison gives one bit for each lane.
void emit_masked_comparison(Emitter& masm, const Instruction& comparison) {
  // The immediates of `vcmpps` and `vpcmpd`, in the order of Condition.
  constexpr uint8_t kPredicates[] = {0, 4, 1, 5, 2, 6};
  uint8_t predicate = kPredicates[static_cast<int>(comparison.condition)];
  Xmm left = masm.xmm(comparison.input(0));
  Xmm right = masm.xmm(comparison.input(1));
  switch (comparison.element) {
    case BasicType::Float: masm.vcmpps(k1, left, right, predicate); break;
    case BasicType::Double: masm.vcmppd(k1, left, right, predicate); break;
    case BasicType::Long: masm.vpcmpq(k1, left, right, predicate); break;
    case BasicType::Int: masm.vpcmpd(k1, left, right, predicate); break;
    default:
      size_of(comparison.element) == 1 ? masm.vpcmpb(k1, left, right, predicate)
                                       : masm.vpcmpw(k1, left, right, predicate);
  }
  switch (size_of(comparison.element)) {
    case 1: return masm.vpmovm2b(masm.result_xmm(), k1);
    case 2: return masm.vpmovm2w(masm.result_xmm(), k1);
    case 4: return masm.vpmovm2d(masm.result_xmm(), k1);
    default: return masm.vpmovm2q(masm.result_xmm(), k1);
  }
}

void emit_lane_comparison(Emitter& masm, const Instruction& comparison) {
  if (comparison.type == Type::Vector512) return emit_masked_comparison(masm, comparison);
  masm.simd(comparison_form(comparison.condition, comparison.element), masm.result_xmm(), masm.xmm(comparison.input(0)),
            masm.xmm(comparison.input(1)));
}

// This and the next three need AVX2, and take at most 256 bits.
void emit_blend(Emitter& masm, const Instruction& blend) {
  masm.vpblendvb(masm.result_xmm(), masm.xmm(blend.input(2)), masm.xmm(blend.input(1)), masm.xmm(blend.input(0)));
}

void emit_permutation(Emitter& masm, const Instruction& permutation) {
  const Xmm result = masm.result_xmm();
  const Xmm vector = masm.xmm(permutation.input(0));
  const Xmm indices = masm.xmm(permutation.input(1));
  if (permutation.element == BasicType::Byte) return masm.vpshufb(result, vector, indices);
  if (!result.isYMM()) return masm.vpermilps(result, vector, indices);
  masm.vpermd(Xbyak::Ymm(result.getIdx()), Xbyak::Ymm(indices.getIdx()), vector);
}

void emit_first_lane(Emitter& masm, const Instruction& instruction) {
  const Xmm low(masm.xmm(instruction.input(0)).getIdx());
  instruction.type == Type::Long ? masm.vmovq(masm.result_gpr().cvt64(), low)
                                 : masm.vmovd(masm.result_gpr().cvt32(), low);
}

void emit_lane_signs(Emitter& masm, const Instruction& signs) {
  const Xbyak::Reg32 result = masm.result_gpr().cvt32();
  const Xmm vector = masm.xmm(signs.input(0));
  if (signs.element == BasicType::Byte) return AVX_OR_SSE(pmovmskb, result, vector);
  signs.element == BasicType::Int ? masm.vmovmskps(result, vector) : masm.vmovmskpd(result, vector);
}

void emit_ordered_sum(Emitter& masm, const Instruction& sum) {
  Xmm result = masm.result_xmm();
  Xmm vector = masm.xmm(sum.input(1));
  int lane_bytes = size_of(sum.element);
  SimdForm add = sum.type == Type::Float ? SIMD_FORM(addss) : SIMD_FORM(addsd);
  masm.load(result, sum.input(0));
  for (int part = 0; part < bytes_in(sum.input(1)->type) / kHalfBytes; part++) {
    Xmm lanes = part == 0 ? low_half(vector) : xmm_at(masm.step().temp, Type::Vector128);
    if (part != 0 && vector.isZMM()) masm.vextractf32x4(lanes, Xbyak::Zmm(vector.getIdx()), part);
    if (part != 0 && vector.isYMM()) masm.vextractf128(lanes, Xbyak::Ymm(vector.getIdx()), part);
    masm.simd(add, result, result, lanes);
    for (int at = lane_bytes; at < kHalfBytes; at += lane_bytes) {
      uint8_t word = at / sizeof(float);
      AVX_OR_SSE(pshufd, kFloatScratch, lanes, sum.type == Type::Float ? word : kSwapPairs);
      masm.simd(add, result, result, kFloatScratch);
    }
  }
}

void emit_reduction(Emitter& masm, const Instruction& reduction) {
  SimdForm form = vector_form(reduction.inner, reduction.element);
  Xmm input = masm.xmm(reduction.input(0));
  Xmm partial = xmm_at(masm.step().temp, Type::Vector128);
  if (input.isZMM()) {
    Xbyak::Ymm half(partial.getIdx());
    masm.vextracti64x4(half, Xbyak::Zmm(input.getIdx()), 1);
    masm.simd(form, half, half, Xbyak::Ymm(input.getIdx()));
    input = half;
  }
  if (input.isYMM()) {
    masm.vextracti128(kFloatScratch, Xbyak::Ymm(input.getIdx()), 1);
    masm.simd(form, partial, kFloatScratch, low_half(input));
  } else {
    AVX_OR_SSE(movaps, partial, input);
  }
  AVX_OR_SSE(pshufd, kFloatScratch, partial, kSwapPairs);
  masm.simd(form, partial, partial, kFloatScratch);
  if (reduction.type == Type::Long) return AVX_OR_SSE(movq, masm.result_gpr().cvt64(), partial);
  AVX_OR_SSE(pshufd, kFloatScratch, partial, kSwapNeighbors);
  masm.simd(form, partial, partial, kFloatScratch);
  AVX_OR_SSE(movd, masm.result_gpr().cvt32(), partial);
}

void emit_widest_narrowing(Emitter& masm, const Xmm& destination, const Xmm& source, int from_bytes, int to_bytes) {
  if (from_bytes == 2) return masm.vpmovwb(destination, source);
  if (from_bytes == 4) return to_bytes == 1 ? masm.vpmovdb(destination, source) : masm.vpmovdw(destination, source);
  if (to_bytes == 4) return masm.vpmovqd(destination, source);
  to_bytes == 1 ? masm.vpmovqb(destination, source) : masm.vpmovqw(destination, source);
}

// Each half gathers the low bytes of its lanes where they belong in the result, and the halves are then combined.
void emit_lane_narrowing(Emitter& masm, const Xmm& destination, const Xmm& source, int from_bytes, int to_bytes) {
  std::array<uint8_t, 2 * kHalfBytes> control;
  control.fill(kZeroByte);
  int gathered = kHalfBytes / from_bytes * to_bytes;
  for (int i = 0; i < gathered; i++) {
    control[i] = control[kHalfBytes + gathered + i] = i / to_bytes * from_bytes + i % to_bytes;
  }
  Xbyak::Address shuffle = ptr[rip + masm.data_constant(control.data(), control.size())];
  if (!source.isYMM()) return masm.simd(SIMD_FORM(pshufb), destination, source, shuffle);
  Xbyak::Ymm halves(kScratchXmm);
  masm.vpshufb(halves, source, shuffle);
  masm.vextracti128(destination, halves, 1);
  masm.vpor(destination, destination, kFloatScratch);
}

void emit_lane_conversion(Emitter& masm, const Instruction& conversion) {
  using enum BasicType;
  BasicType to = conversion.element;
  auto from = static_cast<BasicType>(conversion.detail);
  const bool truncates = to == Int && minispot::is_floating(from);
  GUARANTEE(truncates || supports_lane_conversion(to, from));
  Value input = conversion.input(0);
  int lanes = std::min(bytes_in(input->type) / size_of(from), bytes_in(conversion.type) / size_of(to));
  Xmm result = holding(lanes * size_of(to), masm.result_xmm());
  Xmm source = holding(lanes * size_of(from), masm.xmm(input));
  if (truncates) return from == Float ? AVX_OR_SSE(cvttps2dq, result, source) : AVX_OR_SSE(cvttpd2dq, result, source);
  if (from == Int && to == Float) return AVX_OR_SSE(cvtdq2ps, result, source);
  if (size_of(to) == size_of(from)) return AVX_OR_SSE(movaps, result, source);
  if (to == Float) return AVX_OR_SSE(cvtpd2ps, result, source);
  if (to == Double) return from == Int ? AVX_OR_SSE(cvtdq2pd, result, source) : AVX_OR_SSE(cvtps2pd, result, source);
  if (size_of(to) < size_of(from) && source.isZMM())
    return emit_widest_narrowing(masm, result, source, size_of(from), size_of(to));
  if (size_of(to) < size_of(from)) return emit_lane_narrowing(masm, result, source, size_of(from), size_of(to));
  switch (from) {
    case Int: return AVX_OR_SSE(pmovsxdq, result, source);
    case Short: return to == Int ? AVX_OR_SSE(pmovsxwd, result, source) : AVX_OR_SSE(pmovsxwq, result, source);
    case Char: return to == Int ? AVX_OR_SSE(pmovzxwd, result, source) : AVX_OR_SSE(pmovzxwq, result, source);
    default:
      if (to == Long) return AVX_OR_SSE(pmovsxbq, result, source);
      return to == Int ? AVX_OR_SSE(pmovsxbd, result, source) : AVX_OR_SSE(pmovsxbw, result, source);
  }
}

}  // namespace

Type widest_vector() {
  if (cpu_features().avx512) return Type::Vector512;
  return cpu_features().avx2 ? Type::Vector256 : Type::Vector128;
}

bool supports_vector(Op op, BasicType lane) {
  if (lane == BasicType::Reference) return false;
  switch (op) {
    case Op::Neg: return true;
    case Op::Not: return !minispot::is_floating(lane);
    case Op::Abs: return lane != BasicType::Long && lane != BasicType::Char;
    case Op::Sqrt: return minispot::is_floating(lane);
    case Op::BitCount: return (lane == BasicType::Int || lane == BasicType::Long) && cpu_features().avx512;
    case Op::MultiplyAdd: return minispot::is_floating(lane) && cpu_features().fma;
    default: return vector_form(op, lane).avx != nullptr;
  }
}

bool supports_shift_by_lanes(Op op, BasicType lane) {
  return cpu_features().avx2 && (lane == BasicType::Int || (lane == BasicType::Long && op != Op::Shr));
}

bool supports_blend(Type vector) { return cpu_features().avx2 && vector != Type::Vector512; }

bool supports_reduction(Op op, BasicType lane) {
  return (lane == BasicType::Int || lane == BasicType::Long) && has_any(op, Commutes) && op != Op::MulLowInts &&
         supports_vector(op, lane);
}

bool supports_lane_conversion(BasicType to, BasicType from) {
  if (minispot::is_floating(to)) return from == BasicType::Int || minispot::is_floating(from);
  return !minispot::is_floating(from) && from != BasicType::Reference;
}

void emit_vector_operation(Emitter& masm, const Instruction& instruction) {
  if (is_shift(instruction.op) && is_vector(instruction.input(1)->type)) return emit_shift_by_lanes(masm, instruction);
  GUARANTEE(supports_vector(instruction.op, instruction.element));
  if (instruction.inputs.size() == 1) return emit_vector_unary(masm, instruction);
  if (is_shift(instruction.op)) return emit_vector_shift(masm, instruction);
  if (instruction.is(Op::MultiplyAdd)) return emit_vector_multiply_add(masm, instruction);
  emit_simd_binary(masm, instruction, vector_form(instruction.op, instruction.element, instruction.type));
}

void emit_lane_operation(Emitter& masm, const Instruction& instruction) {
  switch (instruction.op) {
    case Op::Broadcast: return emit_broadcast(masm, instruction);
    case Op::LaneNumbers: return emit_lane_numbers(masm, instruction);
    case Op::CompareLanes: return emit_lane_comparison(masm, instruction);
    case Op::Blend: return emit_blend(masm, instruction);
    case Op::Permute: return emit_permutation(masm, instruction);
    case Op::FirstLane: return emit_first_lane(masm, instruction);
    case Op::LaneSigns: return emit_lane_signs(masm, instruction);
    case Op::AddInOrder: return emit_ordered_sum(masm, instruction);
    case Op::Reduce: return emit_reduction(masm, instruction);
    case Op::ConvertLanes: return emit_lane_conversion(masm, instruction);
    default: UNREACHABLE();
  }
}

}  // namespace minispot::lir
