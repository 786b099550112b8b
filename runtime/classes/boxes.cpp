#include "runtime/classes/boxes.h"

#include "runtime/classes/class.h"
#include "runtime/classes/initialization.h"
#include "runtime/classes/known_classes.h"
#include "runtime/memory/allocation.h"

namespace minispot {

Class* box_class(BasicType primitive) {
  constexpr KnownClass kBoxes[] = {KnownClass::Boolean, KnownClass::Character, KnownClass::Float,   KnownClass::Double,
                                   KnownClass::Byte,    KnownClass::Short,     KnownClass::Integer, KnownClass::Long};
  return known_class(kBoxes[index_of(primitive)]);
}

std::optional<BasicType> boxed_type(const Class& klass) {
  for (const BasicType type : kPrimitiveTypes) {
    if (box_class(type) == &klass) return type;
  }
  return std::nullopt;
}

// The value is a box's only field.
int32_t box_value_offset(BasicType primitive) {
  return static_cast<int32_t>(box_class(primitive)->fields_end) - size_of(primitive);
}

Object* new_box(JavaThread& thread, BasicType primitive, JavaValue value) {
  initialize_class(thread, *box_class(primitive));
  Object* box = new_instance(thread, box_class(primitive));
  store_value(box, box_value_offset(primitive), primitive, value);
  return box;
}

JavaValue unbox(Object* box, BasicType primitive) { return load_value(box, box_value_offset(primitive), primitive); }

}  // namespace minispot
