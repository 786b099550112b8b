// Moves objects from a stack region to the heap, since the interpreter, a debugger or new code may let them escape.
#pragma once

#include <map>

#include "heap/handles.h"
#include "runtime/code/frame.h"

namespace minispot {

// Its handles belong to the caller's HandleScope.
class StackObjects {
 public:
  // Those of the frame, which is the thread's newest.
  StackObjects(JavaThread& thread, const Frame& frame);
  // Those of any frame and thread.
  explicit StackObjects(JavaThread& thread) : thread_(thread) {}

  // If `reference` is one of them, allocates for it and for those that it leads to. Throws OutOfMemoryError.
  void reach(Ref reference);
  // After the last allocation, so that no collection finds the heap pointing into the region.
  void copy_contents() const;
  // Its new place, or else `reference` itself.
  Ref moved(Ref reference) const;

 private:
  JavaThread& thread_;
  uintptr_t limit_ = UINTPTR_MAX;  // those from here on belong to older frames
  std::map<Ref, Handle<Object>> copies_;
};

}  // namespace minispot
