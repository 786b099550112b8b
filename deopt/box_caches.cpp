#include "deopt/box_caches.h"

#include "runtime/classes/boxes.h"
#include "runtime/classes/class.h"
#include "runtime/classes/initialization.h"
#include "runtime/classes/known_fields.h"
#include "runtime/classes/loading.h"

namespace minispot {
namespace {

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

Object* box_as_value_of(JavaThread& thread, Class& box, JavaValue value) {
  const BasicType type = boxed_type(box).value();
  Object* cached = cached_box(thread, box, type, value);
  return cached != nullptr ? cached : new_box(thread, type, value);
}

}  // namespace minispot
