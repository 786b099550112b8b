#include "x64/signals.h"

#include <signal.h>
#include <ucontext.h>
#include <unistd.h>

#include "base/address_space.h"
#include "base/flags.h"
#include "base/signal_handlers.h"
#include "runtime/code/compiled_method.h"
#include "runtime/threads/float_mode.h"
#include "runtime/threads/java_thread.h"
#include "x64/crash_report.h"
#include "x64/mapped_file_faults.h"

namespace minispot {
namespace {

bool continue_after_null_check(const siginfo_t& info, mcontext_t& machine) {
  const bool is_of_an_access = info.si_code == SEGV_MAPERR || info.si_code == SEGV_ACCERR;
  if (info.si_signo != SIGSEGV || !is_of_an_access || !kNullRange.contains(info.si_addr)) return false;
  auto pc = reinterpret_cast<CodeAddress>(machine.gregs[REG_RIP]);
  const CodeBlob* blob = find_blob(pc);
  if (blob == nullptr || blob->kind != BlobKind::Compiled) return false;
  const auto& code = static_cast<const CompiledMethod&>(*blob);
  const std::optional<uint32_t> continuation = code.debug_info.null_check_continuation(code.offset_of(pc));
  if (!continuation) return false;
  machine.gregs[REG_RIP] = reinterpret_cast<greg_t>(code.code + *continuation);
  return true;
}

// Native code has unmasked a floating-point exception, and returned.
bool continue_in_java_float_mode(const siginfo_t& info, mcontext_t& machine) {
  const JavaThread* thread = JavaThread::current();
  if (info.si_signo != SIGFPE || thread == nullptr || thread->state == ThreadState::Native) return false;
  const bool is_of_sse = info.si_code >= FPE_FLTDIV && info.si_code <= FPE_FLTINV;
  return is_of_sse && (std::exchange(machine.fpregs->mxcsr, kJavaFloatMode) & kFloatModeMask) != kJavaFloatMode;
}

[[noreturn]] void crash(const siginfo_t& info, const mcontext_t& machine) {
  report_crash(info, machine);
  if (!flags.CreateCoredumpOnCrash) _exit(EXIT_FAILURE);
  signal(SIGABRT, SIG_DFL);
  abort();
}

void on_abort(int /*signal_number*/, siginfo_t* info, void* context) {
  crash(*info, static_cast<ucontext_t*>(context)->uc_mcontext);
}

// The VM has no use for these but to report them, so they stay with a host that handles them.
void report_unless_handled(int signal_number) {
  struct sigaction action = {};
  if (sigaction(signal_number, nullptr, &action) != 0 || action.sa_handler != SIG_DFL) return;
  action.sa_sigaction = on_abort;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
  sigaction(signal_number, &action, nullptr);
}

void on_fault(int signal_number, siginfo_t* info, void* context) {
  mcontext_t& machine = static_cast<ucontext_t*>(context)->uc_mcontext;
  if (continue_after_null_check(*info, machine) || continue_after_file_fault(*info, machine)) return;
  if (continue_in_java_float_mode(*info, machine)) return;
  if (!pass_signal_on(signal_number, info, context)) crash(*info, machine);
}

}  // namespace

void handle_faults() {
  handle_signals({SIGSEGV, SIGBUS, SIGILL, SIGFPE}, on_fault);
  keep_unblocked({SIGSEGV, SIGBUS, SIGILL, SIGFPE});
  report_unless_handled(SIGABRT);
  report_unless_handled(SIGTRAP);
}

}  // namespace minispot
