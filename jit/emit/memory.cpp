// Loads, stores, atomic operations, fences and the write barrier.
#include "base/check.h"
#include "jit/emit/instructions.h"
#include "x64/reference_access.h"

namespace minispot::lir {
namespace {

// A locked instruction on a dead word below rsp is a cheaper fence than `mfence`, and delays no spill slot.
constexpr int kFenceOffset = -64;

Xbyak::Reg low_part(const Xbyak::Reg& whole, const Instruction& access) {
  return whole.changeBit(bytes_moved_by(access) * 8);
}

void emit_load(Emitter& masm, const Instruction& access) {
  if (!lives_in_xmm(access.type)) {
    if (is_subword(access.element)) return masm.extend(masm.result_gpr(), masm.memory_of(access), access.element);
    return masm.mov(masm.result_gpr(), masm.memory_of(access));
  }
  Xmm low = xmm_at(masm.step().result, Type::Vector128);
  switch (bytes_moved_by(access)) {
    case 4: return AVX_OR_SSE(movss, low, masm.memory_of(access));
    case 8: return AVX_OR_SSE(movsd, low, masm.memory_of(access));
    case 16: return AVX_OR_SSE(movups, low, masm.memory_of(access));
    case 32: return masm.vmovups(Xbyak::Ymm(low.getIdx()), masm.memory_of(access));
    default: return masm.vmovups(masm.result_xmm(), masm.memory_of(access));
  }
}

void emit_store(Emitter& masm, const Instruction& access) {
  Value value = access.input(1);
  int bytes = bytes_moved_by(access);
  if (value->is_immediate()) {
    int unused_bits = 64 - bytes * 8;
    return masm.mov(masm.memory_of(access), value->immediate << unused_bits >> unused_bits);
  }
  if (!lives_in_xmm(value->type)) return masm.mov(masm.memory_of(access), low_part(masm.gpr(value), access));
  Xmm low(masm.xmm(value).getIdx());
  switch (bytes) {
    case 4: return AVX_OR_SSE(movss, masm.memory_of(access), low);
    case 8: return AVX_OR_SSE(movsd, masm.memory_of(access), low);
    case 16: return AVX_OR_SSE(movups, masm.memory_of(access), low);
    case 32: return masm.vmovups(masm.memory_of(access), Xbyak::Ymm(low.getIdx()));
    default: return masm.vmovups(masm.memory_of(access), masm.xmm(value));
  }
}

void emit_masked_access(Emitter& masm, const Instruction& access) {
  const Xbyak::Address memory = ptr[masm.address_of(*access.input(0))];
  const Xmm mask = masm.xmm(access.input(1));
  const bool is_wide = size_of(access.element) == size_of(BasicType::Long);
  if (access.is(Op::LoadMasked))
    return is_wide ? masm.vpmaskmovq(masm.result_xmm(), mask, memory)
                   : masm.vpmaskmovd(masm.result_xmm(), mask, memory);
  is_wide ? masm.vpmaskmovq(memory, mask, masm.xmm(access.input(2)))
          : masm.vpmaskmovd(memory, mask, masm.xmm(access.input(2)));
}

// The mask is of bytes, but the processor makes one access of them, which it splits only where it would split a whole
// vector. So a racing thread finds each element whole. No value lives in ymm16, and its use owes no `vzeroupper`.
void emit_short_copy(Emitter& masm, const Instruction& copy) {
  masm.mov(kScratch.cvt32(), -1);
  masm.bzhi(kScratch.cvt32(), kScratch.cvt32(), masm.gpr(copy.input(2)).cvt32());
  masm.kmovd(k1, kScratch.cvt32());
  masm.vmovdqu8(ymm16 | k1 | T_z, ptr[masm.gpr64(copy.input(1))]);
  masm.vmovdqu8(ptr[masm.gpr64(copy.input(0))] | k1, ymm16);
}

void emit_atomic(Emitter& masm, const Instruction& access) {
  if (access.is(Op::FullFence)) {
    masm.lock();
    return masm.add(dword[rsp + kFenceOffset], 0);
  }
  Xbyak::Reg result = masm.result_gpr();
  masm.load(result, access.input(1));
  if (access.is(Op::Exchange)) {
    masm.xchg(masm.memory_of(access), low_part(result, access));
  } else if (access.is(Op::FetchAndAdd)) {
    masm.lock();
    masm.xadd(masm.memory_of(access), low_part(result, access));
  } else {
    masm.lock();
    masm.cmpxchg(masm.memory_of(access), low_part(masm.gpr(access.input(2)), access));
  }
  if (access.is(Op::CompareAndSwap)) return masm.set_if(Cc::Equal, result);
  if (is_subword(access.element)) masm.extend(result, low_part(result, access), access.element);
}

}  // namespace

void emit_memory_operation(Emitter& masm, const Instruction& instruction) {
  switch (instruction.op) {
    case Op::Load: return emit_load(masm, instruction);
    case Op::Store: return emit_store(masm, instruction);
    case Op::LoadMasked:
    case Op::StoreMasked: return emit_masked_access(masm, instruction);
    case Op::CopyFewBytes: return emit_short_copy(masm, instruction);
    case Op::Modify: return apply(masm, instruction.inner, masm.memory_of(instruction), instruction.input(1));
    case Op::CompareAndSwap:
    case Op::CompareAndExchange:
    case Op::Exchange:
    case Op::FetchAndAdd:
    case Op::FullFence: return emit_atomic(masm, instruction);
    case Op::MarkCard: return write_barrier(masm, masm.address_of(*instruction.input(0)));
    case Op::Pause: return masm.pause();
    case Op::CompilerFence:
    case Op::KeepAlive: return;
    default: UNREACHABLE();
  }
}

}  // namespace minispot::lir
