// Memory outside the heap may be a mapped file that was cut short, or whose disk is full. Touching it then raises
// SIGBUS, which Java sees as an InternalError. This is how C++ touches such memory; x64/mapped_file_faults.h has the
// signal's side, and the accesses of generated code.
#pragma once

#include "base/function_ref.h"

namespace minispot {

class JavaThread;

// False if a fault cut `access` short. Nothing is unwound then, so it must own nothing and hold no lock.
bool try_mapped_access(FunctionRef<void()> access);
// The same, but it throws.
void access_mapped_memory(JavaThread& thread, FunctionRef<void()> access);

[[noreturn]] void throw_memory_fault(JavaThread& thread);

// For the signal handler, on the thread that has faulted.
bool is_in_mapped_access();
[[noreturn]] void abandon_mapped_access();

}  // namespace minispot
