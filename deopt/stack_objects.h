// Moves the objects that a frame keeps in the stack region to the heap, since the interpreter may let them escape.
#pragma once

#include <map>
#include <vector>

#include "heap/handles.h"
#include "runtime/code/frame.h"

namespace minispot {

// Its handles belong to the caller's HandleScope.
class StackObjects {
 public:
  StackObjects(JavaThread& thread, const Frame& frame) : thread_(thread), frame_(frame) {}

  // If `reference` is one of them, allocates for it and for those that it leads to. Throws OutOfMemoryError.
  void reach(Ref reference);
  // After the last allocation, so that no collection finds the heap pointing into the region.
  void copy_contents() const;
  // Its new place, or else `reference` itself.
  Ref moved(Ref reference) const;

 private:
  JavaThread& thread_;
  const Frame& frame_;
  std::map<Ref, Handle<Object>> copies_;
};

}  // namespace minispot
