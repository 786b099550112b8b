#include "x64/signals.h"

#include <signal.h>
#include <ucontext.h>

#include "base/address_space.h"
#include "runtime/code/compiled_method.h"
#include "x64/crash_report.h"
#include "x64/mapped_file_faults.h"

namespace minispot {
namespace {

constexpr int kFaultSignals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT};

bool continue_after_null_check(const siginfo_t& info, mcontext_t& machine) {
  if (info.si_signo != SIGSEGV || info.si_code == SI_KERNEL || !kNullRange.contains(info.si_addr)) return false;
  auto pc = reinterpret_cast<CodeAddress>(machine.gregs[REG_RIP]);
  const CodeBlob* blob = find_blob(pc);
  if (blob == nullptr || blob->kind != BlobKind::Compiled) return false;
  const auto& code = static_cast<const CompiledMethod&>(*blob);
  const std::optional<uint32_t> continuation = code.debug_info.null_check_continuation(code.offset_of(pc));
  if (!continuation) return false;
  machine.gregs[REG_RIP] = reinterpret_cast<greg_t>(code.code + *continuation);
  return true;
}

void on_fault(int signal_number, siginfo_t* info, void* context) {
  mcontext_t& machine = static_cast<ucontext_t*>(context)->uc_mcontext;
  if (continue_after_null_check(*info, machine) || continue_after_file_fault(*info, machine)) return;
  report_crash(*info, machine);
  signal(SIGABRT, SIG_DFL);
  signal(signal_number, SIG_DFL);
  abort();
}

}  // namespace

void install_fault_handlers() {
  struct sigaction action = {};
  action.sa_sigaction = on_fault;
  // The report may fault on a damaged stack, and then goes on with its next part.
  action.sa_flags = SA_SIGINFO | SA_NODEFER | SA_RESTART;
  for (int signal_number : kFaultSignals) sigaction(signal_number, &action, nullptr);
}

}  // namespace minispot
