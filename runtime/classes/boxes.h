// Integer, Double and the other boxes.
#pragma once

#include <optional>

#include "runtime/java_value.h"

namespace minispot {

class JavaThread;
struct Class;

// The primitive that instances of `klass` hold, if it is a box.
std::optional<BasicType> boxed_type(const Class& klass);
int32_t box_value_offset(BasicType primitive);

// A fresh box, never one of the library's cached ones.
Object* new_box(JavaThread& thread, BasicType primitive, JavaValue value);
// What `box.valueOf(value)` returns: the cached box, if there is one. It runs no Java once the cache exists, so it
// needs next to no stack.
Object* box_as_value_of(JavaThread& thread, Class& box, JavaValue value);
// `box` holds a value of that type.
JavaValue unbox(Object* box, BasicType primitive);

}  // namespace minispot
