// Memory outside the heap may be a mapped file that was cut short, or whose disk is full. Touching it then raises
// SIGBUS, which Java sees as an InternalError. This is how C++ touches such memory; x64/mapped_file_faults.h has the
// signal's side, and the accesses of generated code.
#pragma once

#include <atomic>

#include "base/function_ref.h"

namespace minispot {

class JavaThread;

inline thread_local void** volatile way_out_of_access = nullptr;

// False if a fault cut `access` short. Nothing is unwound then, so it must own nothing and hold no lock.
template <typename Access, typename... Arguments>
bool try_mapped_access(Access access, Arguments... arguments) {
  // The C library's setjmp takes longer than a short copy. The jump comes after the signal's handler has returned, so
  // there is no mask to restore.
  void* way_out[5];
  if (__builtin_setjmp(way_out) != 0) {
    way_out_of_access = nullptr;
    return false;
  }
  way_out_of_access = way_out;
  std::atomic_signal_fence(std::memory_order_seq_cst);
  access(arguments...);
  std::atomic_signal_fence(std::memory_order_seq_cst);
  way_out_of_access = nullptr;
  return true;
}

// The same, but it throws.
void access_mapped_memory(JavaThread& thread, FunctionRef<void()> access);

[[noreturn]] void throw_memory_fault(JavaThread& thread);

// For the signal handler, on the thread that has faulted.
bool is_in_mapped_access();
[[noreturn]] void abandon_mapped_access();

}  // namespace minispot
