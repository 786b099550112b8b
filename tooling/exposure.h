// Gives the objects of running threads to a tool, which escape analysis did not reckon with. See deopt/opening.h.
#pragma once

#include "base/function_ref.h"

namespace minispot {

class JavaThread;

// Stops the world, opens the frames of each wanted thread, and runs `operation`, which may allocate as in
// `stop_the_world_to_allocate`. False if the heap has no room.
[[nodiscard]] bool with_objects_exposed(JavaThread& thread, FunctionRef<bool(JavaThread&)> is_wanted,
                                        FunctionRef<void()> operation);
// Before the thread hands one of its objects to an agent. The same result.
[[nodiscard]] bool expose_own_objects(JavaThread& thread);

}  // namespace minispot
