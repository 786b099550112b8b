#include "x64/native_state.h"

#include <array>
#include <limits>
#include "runtime/threads/float_mode.h"
#include "runtime/threads/java_thread.h"

namespace minispot {
namespace {

using namespace Xbyak::util;

Xbyak::Address thread_state() { return dword[kThread + offsetof(JavaThread, state)]; }

void stop_after_native_code(JavaThread* thread) { thread->stop_at_safepoint(); }

// Reading MXCSR takes some processors 20 cycles. These sums show any other rounding, and the flushing of tiny inputs or
// results. An exception that has been unmasked is dealt with when it strikes (signals.cpp).
void restore_float_mode(MacroAssembler& masm) {
  using Floats = std::array<float, 4>;
  constexpr float kUlp = std::numeric_limits<float>::epsilon();
  constexpr float kLeastNormal = std::numeric_limits<float>::min();
  static constexpr Floats kTerms[] = {{1, 1, kLeastNormal, 0}, {kUlp * 3 / 4, kUlp / 4, -kLeastNormal / 2, 0}};
  static constexpr Floats kSums = {1 + kUlp, 1, kLeastNormal / 2, 0};
  const auto load = [&](const Xmm& into, const Floats& values) {
    masm.movups(into, ptr[rip + masm.data_constant(&values, sizeof(values))]);
  };
  Label& done = masm.new_label();
  load(xmm1, kTerms[0]);
  load(xmm2, kTerms[1]);
  masm.addps(xmm1, xmm2);
  load(xmm2, kSums);
  masm.pxor(xmm1, xmm2);
  masm.ptest(xmm1, xmm1);
  masm.jnz(masm.slow_path([&masm, &done] {
    const Xbyak::Address below_stack = dword[rsp - kWordSize];
    masm.mov(below_stack, kJavaFloatMode);
    masm.ldmxcsr(below_stack);
    masm.jmp(done);
  }));
  masm.L(done);
}

void stop_if_asked(MacroAssembler& masm) {
  static_assert(JavaThread::kPollRequested == static_cast<uintptr_t>(-2));
  Label& done = masm.new_label();
  masm.cmp(masm.thread_poll_word(), -2);
  masm.jae(masm.slow_path([&masm, &done] {
    masm.push(kResult);
    masm.movq(kResult, xmm0);
    masm.push(kResult);
    masm.mov(c_argument_register(0), kThread);
    masm.call_leaf(stop_after_native_code);
    masm.pop(kResult);
    masm.movq(xmm0, kResult);
    masm.pop(kResult);
    masm.jmp(done);
  }));
  masm.L(done);
}

}  // namespace

void enter_native_state(MacroAssembler& masm) { masm.mov(thread_state(), static_cast<uint32_t>(ThreadState::Native)); }

void leave_native_state(MacroAssembler& masm) {
  const Reg32 running = ecx;
  restore_float_mode(masm);
  // The exchange is also a fence: a safepoint either sees this thread as running, or is seen by it.
  masm.mov(running, static_cast<uint32_t>(ThreadState::Running));
  masm.xchg(thread_state(), running);
  stop_if_asked(masm);
}

}  // namespace minispot
