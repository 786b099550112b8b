// Loads, stores, atomic operations and the write barrier.
#include "jit/emit/emitter.h"
#include "x64/allocation.h"

namespace minispot::lir {
namespace {

// A locked instruction on a dead word below rsp is a cheaper fence than `mfence`, and delays no spill slot.
constexpr int kFenceOffset = -64;

Xbyak::Reg low_part(const Xbyak::Reg& whole, const Instruction& access) {
  return whole.changeBit(bytes_moved_by(access) * 8);
}

}  // namespace

void Emitter::emit_load(const Instruction& access) {
  if (!lives_in_xmm(access.type)) {
    if (is_subword(access.element)) return extend(result_gpr(), memory_of(access), access.element);
    return mov(result_gpr(), memory_of(access));
  }
  Xmm low = xmm_at(step().result, Type::Vector128);
  switch (bytes_moved_by(access)) {
    case 4: return AVX_OR_SSE(movss, low, memory_of(access));
    case 8: return AVX_OR_SSE(movsd, low, memory_of(access));
    case 16: return AVX_OR_SSE(movups, low, memory_of(access));
    case 32: return vmovups(Xbyak::Ymm(low.getIdx()), memory_of(access));
    default: return vmovups(result_xmm(), memory_of(access));
  }
}

void Emitter::emit_store(const Instruction& access) {
  Value value = access.input(1);
  int bytes = bytes_moved_by(access);
  if (value->is_immediate()) {
    int unused_bits = 64 - bytes * 8;
    return mov(memory_of(access), value->immediate << unused_bits >> unused_bits);
  }
  if (!lives_in_xmm(value->type)) return mov(memory_of(access), low_part(gpr(value), access));
  Xmm low(xmm(value).getIdx());
  switch (bytes) {
    case 4: return AVX_OR_SSE(movss, memory_of(access), low);
    case 8: return AVX_OR_SSE(movsd, memory_of(access), low);
    case 16: return AVX_OR_SSE(movups, memory_of(access), low);
    case 32: return vmovups(memory_of(access), Xbyak::Ymm(low.getIdx()));
    default: return vmovups(memory_of(access), xmm(value));
  }
}

void Emitter::emit_atomic(const Instruction& access) {
  if (access.is(Op::FullFence)) {
    lock();
    return add(dword[rsp + kFenceOffset], 0);
  }
  Xbyak::Reg result = result_gpr();
  load(result, access.input(1));
  if (access.is(Op::Exchange)) {
    xchg(memory_of(access), low_part(result, access));
  } else if (access.is(Op::FetchAndAdd)) {
    lock();
    xadd(memory_of(access), low_part(result, access));
  } else {
    lock();
    cmpxchg(memory_of(access), low_part(gpr(access.input(2)), access));
  }
  if (access.is(Op::CompareAndSwap)) return set_if(Cc::Equal, result);
  if (is_subword(access.element)) extend(result, low_part(result, access), access.element);
}

}  // namespace minispot::lir
