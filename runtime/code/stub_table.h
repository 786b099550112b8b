// The shared pieces of generated code, by name. x64/stubs.h makes them, and says how to use each.
#pragma once

#include <cstdint>

#include "runtime/code/code_cache.h"

namespace minispot {

enum class Stub : uint8_t {
  CallJava,
  LazyEntry,
  EntryPoll,
  ResumeKernel,
  WatchedEntry,
  SkipCall,
  RuntimeCall,
  PreservingRuntimeCall,
  Poll,
  Throw,
  ThrowPending,
  Trap,
  DeoptimizeOnReturn,
  SecondarySubtypeCheck,
  InterfaceMiss,
  ZeroToTop,
  EndRuntimeCall,
  EndPreservingRuntimeCall,
  EnterContinuation,  // these four are made on first use
  ReturnToEntry,
  LeaveContinuation,
  EndWait,
  InterpreterThrow,  // initialize_interpreter sets this one
  kCount,
};

extern CodeAddress stub_table[static_cast<int>(Stub::kCount)];

inline CodeAddress& address_of(Stub stub) { return stub_table[static_cast<int>(stub)]; }

}  // namespace minispot
