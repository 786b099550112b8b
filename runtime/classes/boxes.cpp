#include "runtime/classes/boxes.h"

#include "runtime/classes/class.h"
#include "runtime/classes/initialization.h"
#include "runtime/classes/known_classes.h"
#include "runtime/classes/known_fields.h"
#include "runtime/classes/loading.h"
#include "runtime/memory/allocation.h"

namespace minispot {
namespace {

Class* box_class(BasicType primitive) {
  constexpr KnownClass kBoxes[] = {KnownClass::Boolean, KnownClass::Character, KnownClass::Float,   KnownClass::Double,
                                   KnownClass::Byte,    KnownClass::Short,     KnownClass::Integer, KnownClass::Long};
  return known_class(kBoxes[index_of(primitive)]);
}

// Such as "java/lang/Integer$IntegerCache".
std::string cache_class_name(const Class& box) {
  return fmt::format("{}${}Cache", box.name, box.name.substr(box.name.rfind('/') + 1));
}

Object* static_reference(JavaThread& thread, Class& holder, std::string_view name) {
  initialize_class(thread, holder);
  return holder.mirror()->get_ref(find_field_offset(holder, name));
}

// Null if there is none.
Object* cached_box(JavaThread& thread, Class& box, BasicType type, JavaValue value) {
  if (is_floating(type)) return nullptr;
  if (type == BasicType::Boolean) return static_reference(thread, box, value.as_int() != 0 ? "TRUE" : "FALSE");
  Class& holder = *load_boot_class(thread, cache_class_name(box));
  auto* cache = static_cast<RefArray*>(static_reference(thread, holder, "cache"));
  const int64_t lowest = type == BasicType::Char ? 0 : INT8_MIN;
  const int64_t number = type == BasicType::Long ? value.as_long() : value.as_int();
  const bool is_cached = number >= lowest && number < lowest + cache->length();
  return is_cached ? cache->at(static_cast<int32_t>(number - lowest)) : nullptr;
}

}  // namespace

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

Object* box_as_value_of(JavaThread& thread, Class& box, JavaValue value) {
  const BasicType type = boxed_type(box).value();
  Object* cached = cached_box(thread, box, type, value);
  return cached != nullptr ? cached : new_box(thread, type, value);
}

JavaValue unbox(Object* box, BasicType primitive) { return load_value(box, box_value_offset(primitive), primitive); }

}  // namespace minispot
