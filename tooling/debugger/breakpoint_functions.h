// The breakpoints and watchpoints that an agent has set. Only one at a time has the capability for each kind.
#pragma once

#include "runtime/classes/class.h"

namespace minispot::jvmti {

// These are for a Running thread: the sets change only while the world is stopped.
bool has_breakpoints();
bool has_watchpoints();
bool is_watched(const Field& field, bool is_store);

// With the world stopped, for a class that is being redefined.
void clear_breakpoints_in(const Class& klass);
// Those of an agent that has given up its capability, or its environment.
void drop_unowned_breakpoints();

}  // namespace minispot::jvmti
