// Faults in a mapped file that was cut short, or whose disk is full. A bulk operation in C++ is left at once
// (runtime/memory/mapped_memory.h). A single access of generated code is skipped, and its thread throws InternalError
// at its next call or loop.
#pragma once

#include <signal.h>
#include <ucontext.h>

namespace minispot {

// False if the signal is no such fault. Otherwise `machine` now goes on from it. Safe in a signal handler.
bool continue_after_file_fault(const siginfo_t& info, mcontext_t& machine);

}  // namespace minispot
