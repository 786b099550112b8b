// A compiled frame whose objects were put on the heap ahead of time, for a debugger or a redefinition.
//
// A frame in the middle of a stack cannot grow, so it stays compiled until control returns to it. Meanwhile it refers
// to an Object[] with its objects, and with the locals that have been changed. The deoptimizer takes both from there.
// So the array moves with a virtual thread's frames, and dies with a frame that an exception unwinds.
//
//     [0] a long[]: whether its elided locks are taken; then for each local, whether it was changed, and its bits
//     then the site's scalar objects, and then for each local a reference that it was changed to
#pragma once

#include <optional>

#include "runtime/code/frame.h"
#include "runtime/java_value.h"

namespace minispot {

// It holds no reference itself, so it is good for as long as the frame stays where it is.
class OpenedFrame {
 public:
  OpenedFrame(const Frame& frame, const DebugSite& site) : frame_(frame), site_(site) {}

  // Allocates the array, which is not yet the frame's.
  RefArray* new_record(JavaThread& thread) const;
  // Also marks the frame to be deoptimized.
  void attach(const RefArray* record) const;

  // Null for one that nothing reaches.
  Object* object(size_t index) const { return record().at(place_of_object(index)); }
  void set_object(size_t index, const Object* object) const { record().store(place_of_object(index), object); }

  bool is_relocked() const { return words()[0] != 0; }
  void set_relocked() const { words()[0] = 1; }

  std::optional<JavaValue> changed_local(const DebugScope& scope, int slot) const;
  void change_local(const DebugScope& scope, int slot, BasicType type, JavaValue value) const;

 private:
  RefArray& record() const { return *decode<RefArray>(frame_.slot<Ref>(CompiledFrame::kOpeningOffset)); }
  uint64_t* words() const { return record().at<Array>(0)->data<uint64_t>(); }
  static int32_t place_of_object(size_t index) { return 1 + static_cast<int32_t>(index); }
  // Counts through all scopes. `scope` may be the end of them.
  int32_t number_of_local(const DebugScope* scope, int slot) const;

  const Frame& frame_;
  const DebugSite& site_;
};

}  // namespace minispot
