// Boxes with the identity that the library would give them.
#pragma once

#include "runtime/java_value.h"

namespace minispot {

class JavaThread;

// What `box.valueOf(value)` returns: the cached box, if there is one. It runs no Java once the cache exists, so it
// needs next to no stack.
Object* box_as_value_of(JavaThread& thread, Class& box, JavaValue value);

}  // namespace minispot
