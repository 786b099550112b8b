#include "runtime/code/stack_walk.h"

#include "runtime/code/frame_choices.h"
#include "runtime/code/interpreter_frame.h"

namespace minispot {

JavaFrames::JavaFrames(const Frame& newest) : frame_(newest) { settle(); }

JavaFrames::JavaFrames(const JavaThread& thread) : JavaFrames(Frame::newest(thread)) {}

void JavaFrames::next() {
  if (caller_position_ != kNoPosition) {
    inline_depth_++;
    enter_position(caller_position_);
    return;
  }
  frame_ = frame_.caller();
  settle();
}

// Moves on to the first physical frame that holds a Java frame.
void JavaFrames::settle() {
  inline_depth_ = 0;
  for (; !frame_.is_end(); frame_ = frame_.caller()) {
    if (frame_.kind() == FrameKind::Interpreted) {
      const InterpreterFrame interpreted(frame_.fp());
      method_ = interpreted.method();
      bci_ = interpreted.bci();
      return;
    }
    if (frame_.kind() != FrameKind::Compiled) continue;
    const uint32_t position = frame_.site().position;
    if (position != kNoPosition) return enter_position(position);
  }
  method_ = nullptr;
}

void JavaFrames::enter_position(uint32_t index) {
  const PackedPosition& position = frame_.compiled_method().debug_info.positions[index];
  method_ = position.method_pointer();
  bci_ = position.bci;
  caller_position_ = position.caller;
}

void JavaFrames::for_each_locked_object(FunctionRef<void(Object*)> visit) const {
  if (frame_.kind() == FrameKind::Interpreted) {
    const InterpreterFrame interpreted(frame_.fp());
    for (int i = 0; i < interpreted.monitor_count(); i++) {
      if (interpreted.monitor(i) != 0) visit(decode(interpreted.monitor(i)));
    }
    return;
  }
  for_each_held_lock(frame_, [&](int depth, Object* object) {
    if (depth == inline_depth_) visit(object);
  });
}

}  // namespace minispot
