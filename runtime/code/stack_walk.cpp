#include "runtime/code/stack_walk.h"

#include "base/arena.h"
#include "runtime/code/frame_choices.h"
#include "runtime/code/interpreter_frame.h"
#include "runtime/continuations/continuations.h"
#include "runtime/continuations/stack_chunk.h"

namespace minispot {

JavaFrames::JavaFrames(const Frame& newest) : frame_(newest) { settle(); }

JavaFrames::JavaFrames(const JavaThread& thread) : JavaFrames(Frame::newest(thread)) {}

JavaFrames JavaFrames::of_carrier(const JavaThread& thread) {
  ContinuationEntry* entry = entry_of_virtual_thread(thread);
  if (entry == nullptr) return JavaFrames(thread);
  return JavaFrames(Frame::suspended_at(*reinterpret_cast<std::byte**>(entry->fp()), entry->fp() + kFrameLinkSize));
}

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
    if (frame_.kind() == FrameKind::ContinuationEntry && !pass_continuation_entry()) break;
    if (frame_.kind() == FrameKind::Interpreted) {
      const InterpreterFrame interpreted(frame_.fp());
      body_ = &interpreted.body();
      bci_ = interpreted.bci();
      return;
    }
    if (frame_.kind() != FrameKind::Compiled) continue;
    const uint32_t position = frame_.site().position;
    if (position != kNoPosition) return enter_position(position);
  }
  body_ = nullptr;
}

// Moves to the continuation's next frame if that was still frozen. False at the end of a virtual thread.
bool JavaFrames::pass_continuation_entry() {
  ContinuationEntry& entry = ContinuationEntry::of_frame(frame_.fp());
  if (entry.gap == 0) {
    left_continuation_ = &entry;
    return entry.is_virtual_thread == 0;
  }
  std::byte* const link = entry.base() - entry.gap;
  thaw_frames(entry);
  frame_ = Frame::suspended_at(*reinterpret_cast<std::byte**>(link), link + kFrameLinkSize);
  return true;
}

void JavaFrames::enter_position(uint32_t index) {
  const PackedPosition& position = frame_.compiled_method().debug_info.positions[index];
  body_ = &position.body();
  bci_ = position.bci;
  caller_position_ = position.caller;
}

Object* JavaFrames::reference_local(int index) const {
  if (frame_.kind() == FrameKind::Interpreted)
    return decode(static_cast<Ref>(InterpreterFrame(frame_.fp()).local(index)));
  Arena arena;
  const DebugSite site = frame_.unpack_site(arena);
  const std::span<const DebugValue> locals = site.scopes.rbegin()[inline_depth_].locals;
  if (index >= std::ssize(locals)) return nullptr;
  const DebugValue& value = chosen_value(frame_, site, locals[index]);
  return value.kind != DebugValue::Kind::Scalar ? decode(static_cast<Ref>(frame_.read(value))) : nullptr;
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

void for_each_body_in(const Frame& frame, FunctionRef<void(const MethodBody&)> visit) {
  if (frame.kind() == FrameKind::Interpreted) visit(InterpreterFrame(frame.fp()).body());
  if (frame.kind() != FrameKind::Compiled) return;
  const std::span<const PackedPosition> positions = frame.compiled_method().debug_info.positions;
  for (uint32_t index = frame.site().position; index != kNoPosition; index = positions[index].caller) {
    visit(positions[index].body());
  }
}

}  // namespace minispot
