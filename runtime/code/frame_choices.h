// Debug values that choose, at run time, between a scalar object and a real one. Where paths meet, and only one
// of them has allocated the object, a flag in the frame tells which was taken.
#pragma once

#include "runtime/code/frame.h"

namespace minispot {

// `value` itself, unless it is a choice: then what it chooses in `frame`, which is at `site`.
const DebugValue& chosen_value(const Frame& frame, const DebugSite& site, const DebugValue& value);

// The objects that a compiled frame has really locked, oldest first, each with its scope's depth: 0 for the innermost.
// A lock on a choice is real unless that chooses the scalar object.
void for_each_held_lock(const Frame& frame, FunctionRef<void(int, Object*)> visit);

}  // namespace minispot
