// The Java frames of a thread, as Java sees them: inlined methods count, and stubs do not.
#pragma once

#include <cstdint>

#include "base/function_ref.h"
#include "runtime/classes/method_body.h"
#include "runtime/code/frame.h"

namespace minispot {

struct ContinuationEntry;

// Starts at the newest frame. The thread is the current one, or is stopped or in native code. It holds no references,
// so the current thread may keep one across safepoints and calls of Java.
//
//     for (JavaFrames frames(thread); !frames.done(); frames.next()) use(frames.method(), frames.bci());
class JavaFrames {
 public:
  // Those of the Thread that is running: a virtual thread's end where its carrier's begin. Thaws frames as it goes.
  explicit JavaFrames(const JavaThread& thread);
  explicit JavaFrames(const Frame& newest);
  // Without those of a virtual thread that it is carrying.
  static JavaFrames of_carrier(const JavaThread& thread);

  bool done() const { return body_ == nullptr; }
  void next();

  MethodBody& body() const { return *body_; }
  Method& method() const { return *body_->method; }
  int bci() const { return bci_; }  // 0 in a native method
  const Frame& physical_frame() const { return frame_; }
  int inline_depth() const { return inline_depth_; }  // 0 for the innermost method of the physical frame
  // The entry of the last continuation that the walk has left, if any.
  const ContinuationEntry* left_continuation() const { return left_continuation_; }

  // Of a local that is live across the call that the frame is making, and whose object has escaped.
  Object* reference_local(int index) const;
  // The objects that this Java frame has really locked, oldest first.
  void for_each_locked_object(FunctionRef<void(Object*)> visit) const;

 private:
  void settle();
  bool pass_continuation_entry();
  void enter_position(uint32_t index);

  Frame frame_;
  MethodBody* body_ = nullptr;
  int bci_ = 0;
  int inline_depth_ = 0;
  uint32_t caller_position_ = kNoPosition;
  const ContinuationEntry* left_continuation_ = nullptr;
};

// The bodies that one physical frame is running, the innermost first.
void for_each_body_in(const Frame& frame, FunctionRef<void(const MethodBody&)> visit);

}  // namespace minispot
