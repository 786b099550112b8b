// Vector instructions that choose among lanes, or move them. All need AVX2, and take at most 256 bits.
#include "jit/emit/emitter.h"

namespace minispot::lir {

void Emitter::emit_blend(const Instruction& blend) {
  vpblendvb(result_xmm(), xmm(blend.input(2)), xmm(blend.input(1)), xmm(blend.input(0)));
}

void Emitter::emit_permutation(const Instruction& permutation) {
  const Xmm result = result_xmm();
  const Xmm vector = xmm(permutation.input(0));
  const Xmm indices = xmm(permutation.input(1));
  if (permutation.element == BasicType::Byte) return vpshufb(result, vector, indices);
  if (!result.isYMM()) return vpermilps(result, vector, indices);
  vpermd(Xbyak::Ymm(result.getIdx()), Xbyak::Ymm(indices.getIdx()), vector);
}

void Emitter::emit_first_lane(const Instruction& instruction) {
  const Xmm low(xmm(instruction.input(0)).getIdx());
  instruction.type == Type::Long ? vmovq(result_gpr().cvt64(), low) : vmovd(result_gpr().cvt32(), low);
}

void Emitter::emit_lane_signs(const Instruction& signs) {
  const Xbyak::Reg32 result = result_gpr().cvt32();
  const Xmm vector = xmm(signs.input(0));
  if (signs.element == BasicType::Byte) return vpmovmskb(result, vector);
  signs.element == BasicType::Int ? vmovmskps(result, vector) : vmovmskpd(result, vector);
}

void Emitter::emit_masked_access(const Instruction& access) {
  const Xbyak::Address memory = ptr[address_of(*access.input(0))];
  const Xmm mask = xmm(access.input(1));
  const bool is_wide = size_of(access.element) == size_of(BasicType::Long);
  if (access.is(Op::LoadMasked))
    return is_wide ? vpmaskmovq(result_xmm(), mask, memory) : vpmaskmovd(result_xmm(), mask, memory);
  is_wide ? vpmaskmovq(memory, mask, xmm(access.input(2))) : vpmaskmovd(memory, mask, xmm(access.input(2)));
}

}  // namespace minispot::lir
