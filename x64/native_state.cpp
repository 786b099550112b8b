#include "x64/native_state.h"

#include "runtime/threads/java_thread.h"

namespace minispot {
namespace {

using namespace Xbyak::util;

Xbyak::Address thread_state() { return dword[kThread + offsetof(JavaThread, state)]; }

void stop_after_native_code(JavaThread* thread) { thread->stop_at_safepoint(); }

void restore_float_mode(MacroAssembler& masm) {
  const Xbyak::Address below_stack = dword[rsp - kWordSize];
  const Reg32 mode = ecx;
  Label& done = masm.new_label();
  masm.stmxcsr(below_stack);
  masm.mov(mode, below_stack);
  masm.and_(mode, kFloatModeMask);
  masm.cmp(mode, kJavaFloatMode);
  masm.jne(masm.slow_path([&masm, below_stack, &done] {
    masm.mov(below_stack, kJavaFloatMode);
    masm.ldmxcsr(below_stack);
    masm.jmp(done);
  }));
  masm.L(done);
}

void stop_if_asked(MacroAssembler& masm) {
  static_assert(JavaThread::kPollArmed == static_cast<uintptr_t>(-1));
  Label& done = masm.new_label();
  masm.cmp(masm.thread_poll_word(), -1);
  masm.je(masm.slow_path([&masm, &done] {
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
