#include "x64/call_stub.h"

#include "runtime/classes/method.h"
#include "runtime/code/frame_layout.h"
#include "runtime/threads/java_thread.h"
#include "x64/macro_assembler.h"

namespace minispot {
namespace {

using namespace Xbyak::util;

// A call's arguments, sorted by where they go.
struct SortedArguments {
  static constexpr int kMaxStackSlots = 256;

  uint64_t gprs[kGprCount];
  uint64_t xmms[kArgumentXmmCount];
  uint64_t stack_slots;
  uint64_t stack[kMaxStackSlots];
};

// Returned in rax and xmm0, just as Java leaves them.
struct RawResult {
  uint64_t integer;
  double floating;
};

using CallStub = RawResult (*)(JavaThread&, Method&, const SortedArguments&);

constexpr Reg64 kCalleeSaved[] = {rbx, r12, r13, r14, r15};
// The previous exit frame, and below it those registers.
constexpr int kFrameSize = (1 + std::size(kCalleeSaved)) * kWordSize;

constexpr int saved_offset(size_t index) {
  return EntryFrame::kPreviousExitFrameOffset - static_cast<int>(1 + index) * kWordSize;
}

void push_stack_arguments(MacroAssembler& masm, const Reg64& arguments) {
  const Reg64 left = rcx;
  Label next, done;
  masm.mov(left, qword[arguments + offsetof(SortedArguments, stack_slots)]);
  masm.inc(left);
  masm.and_(left, -2);  // An even number keeps the stack aligned.
  masm.jz(done);
  masm.L(next);
  masm.push(qword[arguments + left * kWordSize + (offsetof(SortedArguments, stack) - kWordSize)]);
  masm.dec(left);
  masm.jnz(next);
  masm.L(done);
}

void load_register_arguments(MacroAssembler& masm, const Reg64& arguments) {
  for (Gpr gpr : kArgumentGprs) {
    masm.mov(to_register(gpr), qword[arguments + offsetof(SortedArguments, gprs) + static_cast<int>(gpr) * kWordSize]);
  }
  for (int i = 0; i < kArgumentXmmCount; i++) {
    masm.movsd(Xmm(i), qword[arguments + offsetof(SortedArguments, xmms) + i * kWordSize]);
  }
}

CodeAddress generate() {
  MacroAssembler masm;
  const Xbyak::Address exit_frame = masm.thread_exit_frame();
  const Xbyak::Address previous_exit_frame = qword[rbp + EntryFrame::kPreviousExitFrameOffset];
  const Reg64 arguments = rax;
  masm.enter_frame(kFrameSize);
  for (size_t i = 0; i < std::size(kCalleeSaved); i++) masm.mov(qword[rbp + saved_offset(i)], kCalleeSaved[i]);
  masm.mov(kThread, c_argument_register(0));
  masm.mov(kMethod, c_argument_register(1));
  masm.mov(arguments, c_argument_register(2));
  masm.mov(kScratch, exit_frame);
  masm.mov(previous_exit_frame, kScratch);
  masm.mov(exit_frame, 0);

  push_stack_arguments(masm, arguments);
  load_register_arguments(masm, arguments);
  masm.call_watched_method();

  // Unwinding ends here too, with the exception pending.
  masm.mov(kScratch, previous_exit_frame);
  masm.mov(exit_frame, kScratch);
  for (size_t i = 0; i < std::size(kCalleeSaved); i++) masm.mov(kCalleeSaved[i], qword[rbp + saved_offset(i)]);
  masm.leave();
  masm.ret();
  return masm.install("call Java", BlobKind::CallStub);
}

}  // namespace

void generate_call_stub() { address_of(Stub::CallJava) = generate(); }

uint64_t call_java(JavaThread& thread, Method& method, const uint64_t* arguments) {
  ASSERT(thread.state == ThreadState::Running && !thread.has_pending_exception());
  SortedArguments sorted;
  sorted.stack_slots = 0;
  for_each_argument(method, [&](BasicType type, Location location) {
    const uint64_t bits = slots_of(type) == 2 ? *arguments : static_cast<uint32_t>(*arguments);
    arguments++;
    switch (location.kind) {
      case Location::Kind::Gpr: sorted.gprs[location.number] = bits; break;
      case Location::Kind::Xmm: sorted.xmms[location.number] = bits; break;
      case Location::Kind::Frame: sorted.stack[sorted.stack_slots++] = bits; break;
    }
  });
  const auto stub = reinterpret_cast<CallStub>(const_cast<uint8_t*>(address_of(Stub::CallJava)));
  const RawResult result = stub(thread, method, sorted);
  const BasicType type = method.signature.result;
  const uint64_t bits = is_floating(type) ? std::bit_cast<uint64_t>(result.floating) : result.integer;
  return slots_of(type) == 2 ? bits : static_cast<uint32_t>(bits);
}

}  // namespace minispot
