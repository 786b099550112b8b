#include "runtime/memory/mapped_memory.h"

#include <setjmp.h>

#include "runtime/exceptions.h"

namespace minispot {
namespace {

thread_local sigjmp_buf* volatile way_out_of_access = nullptr;

}  // namespace

bool try_mapped_access(FunctionRef<void()> access) {
  sigjmp_buf way_out;
  // Saving the signal mask would be a system call. The jump comes after the handler has returned, so it needs none.
  if (sigsetjmp(way_out, /*savemask=*/0) != 0) {
    way_out_of_access = nullptr;
    return false;
  }
  way_out_of_access = &way_out;
  access();
  way_out_of_access = nullptr;
  return true;
}

void access_mapped_memory(JavaThread& thread, FunctionRef<void()> access) {
  if (!try_mapped_access(access)) throw_memory_fault(thread);
}

void throw_memory_fault(JavaThread& thread) {
  throw_new(thread, KnownClass::InternalError, "a fault occurred in a recent unsafe memory access operation");
}

bool is_in_mapped_access() { return way_out_of_access != nullptr; }

void abandon_mapped_access() { siglongjmp(*way_out_of_access, 1); }

}  // namespace minispot
