#include "x64/stubs.h"

#include "base/flags.h"
#include "runtime/classes/method.h"
#include "runtime/code/compiled_method.h"
#include "runtime/code/frame_layout.h"
#include "runtime/code/stack_overflow.h"
#include "runtime/code/stress.h"
#include "runtime/code/unwind.h"
#include "runtime/debugging/debugger.h"
#include "runtime/exceptions.h"
#include "runtime/hooks.h"
#include "runtime/threads/java_thread.h"
#include "runtime/threads/thread_requests.h"
#include "x64/allocation.h"
#include "x64/call_stub.h"
#include "x64/cpu_features.h"
#include "x64/dispatch.h"
#include "x64/kernels/long_runs.h"
#include "x64/macro_assembler.h"
#include "x64/type_checks.h"

namespace minispot {
namespace {

// The one wrapper of all runtime calls. Parameters that the function does not have are ignored.
uint64_t enter_runtime(const FunctionRow& row, uint64_t a, uint64_t b, uint64_t c, uint64_t d, uint64_t e) {
  using Function = uint64_t (*)(JavaThread&, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t);
  JavaThread& thread = *JavaThread::current();
  if (flags.DeoptimizeALot) take_chance_to_deoptimize(thread);
  HandleScope scope(thread);
  try {
    const uint64_t result = reinterpret_cast<Function>(const_cast<void*>(row.function))(thread, a, b, c, d, e);
    return row.narrow_result ? static_cast<uint32_t>(result) : result;
  } catch (const JavaException&) {
    return 0;
  }
}

// The debugger may have begun to watch while the thread was on its way into the method.
const void* entry_now(JavaThread& thread, Method& method) {
  return (thread.watched & Watched::kCalls) != 0 ? hooks.watched_entry_for(thread, method) : method.entry.load();
}

const void* find_entry(JavaThread& thread, Method& method) {
  const void* entry = hooks.entry_for(thread, method);
  // If it compiled the method, installation has set the entry, and the code may be out of use again by now.
  if (find_blob(entry)->kind != BlobKind::Compiled) set_uncompiled_entry(method, entry);
  return entry_now(thread, method);
}

void poll_for_safepoint(JavaThread& thread) {
  thread.poll();
  serve_requests(thread);
}

// DeoptimizeALot may have discarded the code on the way here.
bool is_in_current_code(const Method& method, const void* pc) {
  const CodeBlob* blob = find_blob(pc);
  return blob != nullptr && (blob->kind != BlobKind::Compiled || blob == find_blob(method.entry));
}

const void* check_stack_and_poll(JavaThread& thread, Method& method, uintptr_t lowest_address,
                                 const void* after_check) {
  const bool is_exhausted = thread.is_stack_exhausted(lowest_address);
  if (is_exhausted && !may_use_reserved_stack(thread, lowest_address)) {
    raise_stack_overflow(thread);
  } else if (is_exhausted && thread.poll_word == thread.stack_limit && is_in_current_code(method, after_check)) {
    return after_check;
  } else {
    poll_for_safepoint(thread);
    return entry_now(thread, method);
  }
  return method.entry;
}

// No other kernel can run on this thread in between, since it runs no Java.
const void* resume_kernel(JavaThread& thread, Method& /*method*/, const void* entry) {
  thread.poll();
  kernels::resume_interrupted_run();
  return entry;
}

const Resumption* deoptimize_caller(JavaThread& thread) { return hooks.deoptimize(thread); }

// Writes the stubs that build an exit frame.
class ExitStub : public MacroAssembler {
 public:
  explicit ExitStub(ExitKind kind) : kind_(kind) {}

  // The function's row is in kScratch.
  void runtime_call() {
    open_frame();
    call_function();
    close_frame();
    ret();
  }

  void preserving_runtime_call() {
    open_frame();
    for (int i = 0; i < ExitFrame::kMaxArguments; i++) {
      mov(argument_register(i), qword[rbp + ExitFrame::kArgumentsOffset + i * kWordSize]);
    }
    call_function();
    mov(kScratch, kResult);
    close_frame();
    ret();
  }

  // For an exit frame that has been thawed. The result is in kResult.
  void end_call() {
    mov(kScratch, kResult);
    restore_registers();
    leave();
    ret();
  }

  // Calls `function` with the method, kCallScratch and kScratch, and then jumps to the entry that it returns.
  void method_entry(RuntimeFunction function) {
    open_frame();
    mov(argument_register(0), kMethod);
    mov(argument_register(1), kCallScratch);
    mov(argument_register(2), kScratch);
    load_address(kScratch, &function.row());
    call_function();
    close_frame();
    jmp(kResult);
  }

  void throw_pending() {
    open_frame();
    unwind_and_continue();
  }

  // The deoptimizer builds the interpreter's frames in a buffer, since it runs on the stack that they will cover.
  void trap() {
    const Reg64 next = rbx;
    open_frame();
    mov(c_argument_register(0), kThread);
    call_leaf(deoptimize_caller);
    mov(thread_exit_frame(), 0);
    mov(next, kResult);
    // With rsp set first, a signal cannot damage the new frames.
    mov(rsp, qword[next + offsetof(Resumption, sp)]);
    copy_frames_to_stack(next);
    mov(rbp, qword[next + offsetof(Resumption, fp)]);
    mov(kResult, qword[next + offsetof(Resumption, result)]);
    movsd(xmm0, qword[next + offsetof(Resumption, float_result)]);
    jmp(qword[next + offsetof(Resumption, pc)]);
  }

 private:
  // `rep movsb` copies rcx bytes from rsi to rdi.
  void copy_frames_to_stack(const Reg64& continuation) {
    mov(rdi, rsp);
    mov(rsi, qword[continuation + offsetof(Resumption, frames)]);
    mov(rcx, qword[continuation + offsetof(Resumption, frames_size)]);
    rep();
    movsb();
  }

  void open_frame() {
    enter_frame(0);
    push(static_cast<uint32_t>(kind_));
    if (kind_ != ExitKind::Call) lea(rsp, ptr[rbp + ExitFrame::kRegisterFileOffset]);
    and_(rsp, -kStackAlignment);
    save_registers();
    // Dirty upper halves would slow down the SSE code that C++ has.
    if (cpu_features().avx) vzeroupper();
    mov(thread_exit_frame(), rbp);
  }

  void close_frame() {
    mov(thread_exit_frame(), 0);
    restore_registers();
    leave();
  }

  void call_function() {
    mov(c_argument_register(0), kScratch);
    call_leaf(enter_runtime);
    cmp(thread_pending_exception(), 0);
    jne(slow_path([this] { unwind_and_continue(); }));
  }

  void unwind_and_continue() {
    sub(rsp, align_up(sizeof(Resumption), kStackAlignment));
    mov(c_argument_register(0), kThread);
    mov(c_argument_register(1), rsp);
    call_leaf(unwind);
    mov(thread_exit_frame(), 0);
    restore_registers();
    mov(kScratch, qword[rsp + offsetof(Resumption, pc)]);
    mov(kResult, qword[rsp + offsetof(Resumption, result)]);
    mov(rbp, qword[rsp + offsetof(Resumption, fp)]);
    mov(rsp, qword[rsp + offsetof(Resumption, sp)]);
    jmp(kScratch);
  }

  bool is_saved(Gpr gpr) const {
    if (kind_ == ExitKind::MethodArguments) {
      return gpr == kMethodGpr || std::count(std::begin(kArgumentGprs), std::end(kArgumentGprs), gpr) != 0;
    }
    const bool is_reserved = gpr == Gpr::Rsp || gpr == Gpr::Rbp || gpr == kThreadGpr || gpr == kScratchGpr;
    return kind_ == ExitKind::SavedRegisters && !is_reserved;
  }

  int saved_xmm_count() const {
    if (kind_ == ExitKind::Call) return 0;
    return kind_ == ExitKind::MethodArguments ? kArgumentXmmCount : kXmmCount;
  }

  bool saves_wide_vectors() const { return kind_ == ExitKind::SavedRegisters && cpu_features().avx; }

  Xbyak::Address gpr_slot(int number) const {
    return qword[rbp + ExitFrame::kRegisterFileOffset + offsetof(RegisterFile, gprs) + number * kWordSize];
  }

  Xbyak::Address xmm_slot(int number) const {
    return ptr[rbp + ExitFrame::kRegisterFileOffset + offsetof(RegisterFile, xmms) +
               number * sizeof(RegisterFile::Vector)];
  }

  void save_registers() {
    for (int i = 0; i < kGprCount; i++) {
      if (is_saved(static_cast<Gpr>(i))) mov(gpr_slot(i), Reg64(i));
    }
    for (int i = 0; i < saved_xmm_count(); i++) {
      if (saves_wide_vectors()) {
        vmovups(xmm_slot(i), Xbyak::Ymm(i));
      } else {
        movups(xmm_slot(i), Xmm(i));
      }
    }
  }

  void restore_registers() {
    if (saves_wide_vectors()) return restore_wide_registers();
    restore_gprs();
    for (int i = 0; i < saved_xmm_count(); i++) movups(Xmm(i), xmm_slot(i));
  }

  // Loading a whole ymm register would leave the upper halves dirty for code that never uses them, so that is done
  // only if one of them holds something.
  void restore_wide_registers() {
    constexpr int kUpperHalf = 16;
    Label wide, done;
    restore_gprs();
    vpxor(kFloatScratch, kFloatScratch, kFloatScratch);
    for (int i = 0; i < kScratchXmm; i++) vpor(kFloatScratch, kFloatScratch, ptr[xmm_slot(i).getRegExp() + kUpperHalf]);
    vptest(kFloatScratch, kFloatScratch);
    jnz(wide);
    for (int i = 0; i < kScratchXmm; i++) vmovups(Xmm(i), xmm_slot(i));
    jmp(done);
    L(wide);
    for (int i = 0; i < kScratchXmm; i++) vmovups(Xbyak::Ymm(i), xmm_slot(i));
    L(done);
  }

  void restore_gprs() {
    for (int i = 0; i < kGprCount; i++) {
      if (is_saved(static_cast<Gpr>(i))) mov(Reg64(i), gpr_slot(i));
    }
  }

  ExitKind kind_;
};

void generate(Stub stub, std::string_view name, ExitKind kind, FunctionRef<void(ExitStub&)> emit) {
  ExitStub masm(kind);
  emit(masm);
  address_of(stub) = masm.install(name);
}

void generate_runtime_calls() {
  generate(Stub::RuntimeCall, "runtime call", ExitKind::Call, [](ExitStub& masm) { masm.runtime_call(); });
  generate(Stub::PreservingRuntimeCall, "preserving runtime call", ExitKind::SavedRegisters,
           [](ExitStub& masm) { masm.preserving_runtime_call(); });
  generate(Stub::EndRuntimeCall, "end of a runtime call", ExitKind::Call, [](ExitStub& masm) { masm.end_call(); });
  generate(Stub::EndPreservingRuntimeCall, "end of a preserving runtime call", ExitKind::SavedRegisters,
           [](ExitStub& masm) { masm.end_call(); });
  generate(Stub::Poll, "poll", ExitKind::SavedRegisters, [](ExitStub& masm) {
    masm.load_address(kScratch, &RuntimeFunction(poll_for_safepoint).row());
    masm.jump_to(Stub::PreservingRuntimeCall);
  });
}

void generate_method_entries() {
  generate(Stub::LazyEntry, "lazy entry", ExitKind::MethodArguments,
           [](ExitStub& masm) { masm.method_entry(find_entry); });
  generate(Stub::EntryPoll, "entry poll", ExitKind::MethodArguments,
           [](ExitStub& masm) { masm.method_entry(check_stack_and_poll); });
  generate(Stub::ResumeKernel, "resume a kernel", ExitKind::MethodArguments,
           [](ExitStub& masm) { masm.method_entry(resume_kernel); });
  if (!debugging.is_prepared) return;
  generate(Stub::WatchedEntry, "watched entry", ExitKind::MethodArguments,
           [](ExitStub& masm) { masm.method_entry(entry_now); });
  generate(Stub::SkipCall, "skipped call", ExitKind::Call, [](ExitStub& masm) {
    masm.xor_(kResult, kResult);
    masm.ret();
  });
}

void generate_throws() {
  generate(Stub::ThrowPending, "throw pending", ExitKind::Call, [](ExitStub& masm) { masm.throw_pending(); });
  generate(Stub::Throw, "throw", ExitKind::Call, [](ExitStub& masm) {
    masm.mov(masm.thread_pending_exception(), kException.cvt32());
    masm.throw_pending();
  });
}

void generate_deoptimization() {
  generate(Stub::Trap, "trap", ExitKind::SavedRegisters, [](ExitStub& masm) { masm.trap(); });
  generate(Stub::DeoptimizeOnReturn, "deoptimize on return", ExitKind::SavedRegisters, [](ExitStub& masm) {
    // It looks like a call from the frame, whose return address is still redirected.
    Label start;
    masm.L(start);
    masm.lea(kScratch, masm.ptr[masm.rip + start]);
    masm.push(kScratch);
    masm.jump_to(Stub::Trap);
  });
}

}  // namespace

void generate_stubs() {
  generate_runtime_calls();
  generate_method_entries();
  generate_call_stub();
  generate_throws();
  generate_deoptimization();
  generate_subtype_check_stub();
  generate_interface_miss_stub();
  generate_zeroing_stub();
}

void connect_stubs() {
  hooks.lazy_entry = address_of(Stub::LazyEntry);
  hooks.call_java = call_java;
}

}  // namespace minispot
