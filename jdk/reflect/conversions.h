// The conversions that reflection applies to values. They throw IllegalArgumentException where Java allows none.
#pragma once

#include "runtime/java_value.h"

namespace minispot {

class JavaThread;

// The identity, or a widening primitive conversion (JLS 5.1.2).
JavaValue widen(JavaThread& thread, JavaValue value, BasicType from, BasicType to);
JavaValue unbox_and_widen(JavaThread& thread, Object* box, BasicType to);
// A reference stays as it is, and void gives null.
Object* box_if_primitive(JavaThread& thread, JavaValue value, BasicType type);

[[noreturn]] void throw_type_mismatch(JavaThread& thread);

}  // namespace minispot
