#include "base/signal_handlers.h"

#include <cstdlib>
#include <utility>

#include "base/log_topics.h"
#include "base/sizes.h"

// libjsig.so's interface. Null unless that is loaded.
extern "C" {
[[gnu::weak, gnu::visibility("default")]] void JVM_begin_signal_setting();
[[gnu::weak, gnu::visibility("default")]] void JVM_end_signal_setting();
[[gnu::weak, gnu::visibility("default")]] struct sigaction* JVM_get_signal_action(int signal);
}

namespace minispot {
namespace {

SignalHandler own_handlers[NSIG];
struct sigaction earlier_actions[NSIG];
sigset_t unblocked_signals;

struct ThreadSignals {
  sigset_t earlier_mask;
  bool lends_stack;
  std::byte stack[96 * kKiB];
};

thread_local ThreadSignals* thread_signals = nullptr;

}  // namespace

void handle_signals(std::initializer_list<int> signals, SignalHandler handler) {
  for (const int signal : signals) own_handlers[signal] = handler;
}

void install_signal_handlers() {
  struct sigaction action = {};
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTART;
  if (JVM_begin_signal_setting != nullptr) JVM_begin_signal_setting();
  for (int signal = 1; signal < NSIG; signal++) {
    action.sa_sigaction = own_handlers[signal];
    if (action.sa_sigaction != nullptr) sigaction(signal, &action, &earlier_actions[signal]);
  }
  if (JVM_end_signal_setting == nullptr) return;
  JVM_end_signal_setting();
  note(LogTopic::Natives, "libjsig is activated, so handlers that are installed later come after the VM's");
}

bool pass_signal_on(int signal, siginfo_t* info, void* context) {
  struct sigaction* recorded = JVM_get_signal_action != nullptr ? JVM_get_signal_action(signal) : nullptr;
  struct sigaction& other = recorded != nullptr ? *recorded : earlier_actions[signal];
  struct sigaction action = other;
  if (action.sa_handler == SIG_DFL) return false;
  // The kernel does not let a fault be ignored either: it would only come again.
  if (action.sa_handler == SIG_IGN) return info->si_code <= 0;
  // The rest is what the kernel would have done for it.
  if ((action.sa_flags & SA_RESETHAND) != 0) other.sa_handler = SIG_DFL;
  if ((action.sa_flags & SA_NODEFER) == 0) sigaddset(&action.sa_mask, signal);
  sigset_t mask;
  pthread_sigmask(SIG_BLOCK, &action.sa_mask, &mask);
  if ((action.sa_flags & SA_SIGINFO) != 0) {
    action.sa_sigaction(signal, info, context);
  } else {
    action.sa_handler(signal);
  }
  pthread_sigmask(SIG_SETMASK, &mask, nullptr);
  return true;
}

void keep_unblocked(std::initializer_list<int> signals) {
  for (const int signal : signals) sigaddset(&unblocked_signals, signal);
}

void prepare_thread_for_signals() {
  // Without the memory, only the report of a full stack is lost.
  thread_signals = static_cast<ThreadSignals*>(std::malloc(sizeof(ThreadSignals)));
  pthread_sigmask(SIG_UNBLOCK, &unblocked_signals, thread_signals != nullptr ? &thread_signals->earlier_mask : nullptr);
  if (thread_signals == nullptr) return;
  stack_t stack = {};
  thread_signals->lends_stack = sigaltstack(nullptr, &stack) == 0 && (stack.ss_flags & SS_DISABLE) != 0;
  stack = {.ss_sp = thread_signals->stack, .ss_flags = 0, .ss_size = sizeof(thread_signals->stack)};
  if (thread_signals->lends_stack) sigaltstack(&stack, nullptr);
}

void restore_thread_signals() {
  ThreadSignals* own = std::exchange(thread_signals, nullptr);
  if (own == nullptr) return;
  pthread_sigmask(SIG_SETMASK, &own->earlier_mask, nullptr);
  const stack_t none = {.ss_sp = nullptr, .ss_flags = SS_DISABLE, .ss_size = 0};
  if (own->lends_stack) sigaltstack(&none, nullptr);
  std::free(own);
}

}  // namespace minispot
