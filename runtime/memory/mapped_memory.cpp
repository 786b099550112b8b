#include "runtime/memory/mapped_memory.h"

#include "runtime/exceptions.h"

namespace minispot {
namespace {

thread_local void** volatile way_out_of_access = nullptr;

}  // namespace

bool try_mapped_access(FunctionRef<void()> access) {
  // The C library's setjmp takes longer than a short copy. The jump comes after the signal's handler has returned, so
  // there is no mask to restore.
  void* way_out[5];
  if (__builtin_setjmp(way_out) != 0) {
    way_out_of_access = nullptr;
    return false;
  }
  way_out_of_access = way_out;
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

void abandon_mapped_access() { __builtin_longjmp(way_out_of_access, 1); }

}  // namespace minispot
