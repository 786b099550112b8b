// Undoes escape analysis for a whole stack, while its frames wait. See runtime/code/opened_frame.h.
//
//     | measure, C2: box is in registers, locked in name only |      | measure -> [box] |  box is on the heap, locked
//     | area, interpreted: p is in measure's stack region     |  =>  | area             |  p is on the heap
//
// Afterwards every object of the stack is an ordinary one, which anybody may keep, lock or change, and no frame that
// believed otherwise runs as compiled code again. All of these need `stop_the_world_to_allocate`.
#pragma once

#include "runtime/code/stack_walk.h"
#include "runtime/java_value.h"

namespace minispot {

// `owner` is not deoptimizing. Frames that are still frozen in its continuations stay as they are.
void open_frames(JavaThread& thread, JavaThread& owner);
// Of a continuation that is not mounted. Its elided locks are taken only when it runs again.
void open_frames(JavaThread& thread, const Frame& newest);
// For the thread that has the frames, which need not stop the world to ask.
bool has_closed_frames(const JavaThread& thread);

// Nothing if the code has not kept it. The frame is opened, or else the value is no reference.
std::optional<JavaValue> read_local(JavaThread& thread, const JavaFrames& frame, int slot);
// The frame is opened. False if it can never run again, and so has no locals.
bool write_local(const JavaFrames& frame, int slot, BasicType type, JavaValue value);

}  // namespace minispot
