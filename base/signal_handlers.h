// How the VM shares the process's signals with its host and with native libraries.
//
// A handler that was there first is kept, and gets the signals that the VM has no use for. So does one that comes
// later, if the JDK's libjsig.so is preloaded: that keeps the VM's handler in place, and records the new one.
#pragma once

#include <csignal>
#include <initializer_list>

namespace minispot {

using SignalHandler = void (*)(int signal, siginfo_t* info, void* context);

// The handler runs on the thread's stack for signals, and its signal stays unblocked meanwhile.
void handle_signals(std::initializer_list<int> signals, SignalHandler handler);
// Puts them all into effect. Once, since libjsig.so remembers only one batch.
void install_signal_handlers();
// For such a handler: calls the other one. False if there is none, so that the signal's default is due.
bool pass_signal_on(int signal, siginfo_t* info, void* context);

// Before the first thread is prepared.
void keep_unblocked(std::initializer_list<int> signals);
// Unblocks those, and gives the current thread a stack for handlers, so that they run when its own stack is full.
void prepare_thread_for_signals();
// Undoes that, if it was done.
void restore_thread_signals();

}  // namespace minispot
