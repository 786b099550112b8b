// Faults in a mapped file that was cut short, or whose disk is full. A bulk operation in C++ is left at once
// (runtime/memory/mapped_memory.h). A single access of generated code is skipped, and its thread throws InternalError
// at its next call or loop.
#pragma once

#include <signal.h>
#include <ucontext.h>

#include <cstddef>
#include <cstdint>

namespace minispot {

// False if the signal is no such fault. Otherwise `machine` now goes on from it. Safe in a signal handler.
bool continue_after_file_fault(const siginfo_t& info, mcontext_t& machine);

// Copies at most kFewBytes, and gives 0, or -1 after a fault. It needs AVX-512. For so few, `try_mapped_access` would
// take longer than the copy.
inline constexpr int kFewBytes = 32;
int64_t try_to_copy_few_bytes(void* to, const void* from, size_t size);

}  // namespace minispot
