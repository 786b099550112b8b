// Puts a site's scalar objects and its frame's stack objects on the heap, and takes the locks that the code left out.
//
//     local 2 = scalar #0, locked          a = new Account;  b = new Account;       allocate
//     #0 Account {partner: #1}       =>    a.partner = b;    b.partner = a;         fill
//     #1 Account {partner: #0}             monitorenter a                           relock
//
// After Kotzmann and Mössenböck, "Run-Time Support for Optimizations Based on Escape Analysis", CGO 2007.
#pragma once

#include <vector>

#include "deopt/stack_objects.h"
#include "heap/handles.h"
#include "runtime/code/frame.h"

namespace minispot {

// Its handles belong to the caller's HandleScope.
class Rematerializer {
 public:
  Rematerializer(JavaThread& thread, const Frame& frame, const DebugSite& site)
      : thread_(thread), frame_(frame), site_(site), objects_(site.objects.size()), stack_objects_(thread, frame) {}

  // Allocates every object that the scopes can reach, once, and only then fills in the fields, so that identity and
  // cycles hold. Throws OutOfMemoryError. `result`, of a call, may be one of the stack objects. A frame that is opened
  // has its objects already.
  void rematerialize(Handle<Object> result);
  // May wait for a lock, and never throws.
  void relock();
  // The objects of the locks that the code left out, and that are not taken yet; oldest first.
  void for_each_elided_lock(FunctionRef<void(Object*)> visit) const;

  // In the interpreter's form. A reference is good until the next safepoint.
  uint64_t read(const DebugValue& value) const;
  // The same, as a debugger may have changed it.
  uint64_t read_local(const DebugScope& scope, int slot) const;
  // `value` itself, unless it is a choice: then what it chooses.
  const DebugValue& chosen(const DebugValue& value) const;
  bool is_elided(const DebugMonitor& monitor) const;
  // Null if nothing reaches that object.
  Object* object(size_t index) const { return objects_[index].get(); }

 private:
  void reach_from_scopes();
  // Allocates the object that `value` stands for, unless it has one.
  void reach(const DebugValue& value);
  Object* allocate(const ScalarObject& scalar);
  void fill(const ScalarObject& scalar, Object* object) const;
  void fill_from_vector(const ScalarObject& scalar, Object* array) const;

  JavaThread& thread_;
  const Frame& frame_;
  const DebugSite& site_;
  std::vector<Handle<Object>> objects_;  // by index in the site's objects
  std::vector<size_t> reached_;          // those indices, in the order of allocation
  StackObjects stack_objects_;
};

}  // namespace minispot
