// The Java frames of a thread, as Java sees them: inlined methods count, and stubs do not.
#pragma once

#include <cstdint>

#include "base/function_ref.h"
#include "runtime/code/frame.h"

namespace minispot {

// Starts at the newest frame. The thread is the current one, or is stopped or in native code. It holds no references,
// so the current thread may keep one across safepoints and calls of Java.
//
//     for (JavaFrames frames(thread); !frames.done(); frames.next()) use(frames.method(), frames.bci());
class JavaFrames {
 public:
  explicit JavaFrames(const JavaThread& thread);
  explicit JavaFrames(const Frame& newest);

  bool done() const { return method_ == nullptr; }
  void next();

  Method& method() const { return *method_; }
  int bci() const { return bci_; }  // 0 in a native method
  const Frame& physical_frame() const { return frame_; }
  int inline_depth() const { return inline_depth_; }  // 0 for the innermost method of the physical frame
  // The objects that this Java frame has really locked, oldest first.
  void for_each_locked_object(FunctionRef<void(Object*)> visit) const;

 private:
  void settle();
  void enter_position(uint32_t index);

  Frame frame_;
  Method* method_ = nullptr;
  int bci_ = 0;
  int inline_depth_ = 0;
  uint32_t caller_position_ = kNoPosition;
};

}  // namespace minispot
