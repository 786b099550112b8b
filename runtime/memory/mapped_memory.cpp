#include "runtime/memory/mapped_memory.h"

#include "runtime/exceptions.h"

namespace minispot {

void access_mapped_memory(JavaThread& thread, FunctionRef<void()> access) {
  if (!try_mapped_access(access)) throw_memory_fault(thread);
}

void throw_memory_fault(JavaThread& thread) {
  throw_new(thread, KnownClass::InternalError, "a fault occurred in a recent unsafe memory access operation");
}

bool is_in_mapped_access() { return way_out_of_access != nullptr; }

void abandon_mapped_access() { __builtin_longjmp(way_out_of_access, 1); }

}  // namespace minispot
