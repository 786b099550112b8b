// The frame of Continuation.enterSpecial, on which a mounted continuation's frames stand.
//
//     fp ->     | the link to Continuation.run
//     entry ->  | a ContinuationEntry
//     base ->   | the link of the continuation's oldest frame
//               | a gap, for the frames that are still in its chunk
//               | a link that returns to the entry's code, in place of the newest of those
//               | the frames that have been thawed
//
// A frame is thawed to where it would lie had all been thawed at once. So the stack's limit needs no special case, and
// a stack walk can thaw as it goes.
#pragma once

#include "heap/object.h"
#include "runtime/code/frame_layout.h"

namespace minispot {

struct alignas(kStackAlignment) ContinuationEntry {
  static ContinuationEntry& of_frame(std::byte* fp) { return reinterpret_cast<ContinuationEntry*>(fp)[-1]; }
  std::byte* fp() { return reinterpret_cast<std::byte*>(this + 1); }
  std::byte* base() { return reinterpret_cast<std::byte*>(this) - kFrameLinkSize; }

  // Generated code sets these three before it calls the runtime.
  Ref continuation;
  uint32_t is_virtual_thread;
  uint32_t gap;  // in bytes

  uint32_t pins;         // Continuation.pin's count
  uint32_t outer_locks;  // how many entries of the lock stack are not the continuation's
  bool carries_locks;    // they leave the carrier with it; otherwise they pin it
  ContinuationEntry* outer;
  uintptr_t outer_region_limit;  // see StackRegion
};

}  // namespace minispot
