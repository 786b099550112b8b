// Integer, Double and the other boxes.
#pragma once

#include <optional>

#include "runtime/java_value.h"

namespace minispot {

class JavaThread;
struct Class;

Class* box_class(BasicType primitive);
// The primitive that instances of `klass` hold, if it is a box.
std::optional<BasicType> boxed_type(const Class& klass);
int32_t box_value_offset(BasicType primitive);

// A fresh box, never one of the library's cached ones.
Object* new_box(JavaThread& thread, BasicType primitive, JavaValue value);
// `box` is an instance of box_class(primitive).
JavaValue unbox(Object* box, BasicType primitive);

}  // namespace minispot
