// Finds where a Java exception goes. It pops compiled frames by their debug info, and stops at the first frame that has
// to deal with the exception itself: one with a landing pad, an interpreted one, or an entry frame of either kind.
#pragma once

#include <cstddef>
#include <cstdint>

#include "runtime/code/code_cache.h"

namespace minispot {

class Frame;
class JavaThread;

// The state in which a stub goes on, instead of returning to its caller.
struct Resumption {
  CodeAddress pc;
  std::byte* fp;
  std::byte* sp;
  uint64_t result = 0;  // rax
  // After a deoptimization only.
  uint64_t float_result = 0;          // xmm0
  const std::byte* frames = nullptr;  // what to copy to `sp`
  size_t frames_size = 0;
};

// For the pending exception, from the thread's exit frame. No safepoint.
void unwind(JavaThread& thread, Resumption& next);

// Releases the locks that a compiled frame really holds.
void release_locks(JavaThread& thread, const Frame& frame);

}  // namespace minispot
