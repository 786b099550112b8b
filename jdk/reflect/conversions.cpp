#include "jdk/reflect/conversions.h"

#include "runtime/classes/boxes.h"
#include "runtime/classes/class.h"
#include "runtime/exceptions.h"

namespace minispot {
namespace {

// The descriptor letters of the types that a primitive widens to.
std::string_view wider_types(BasicType type) {
  switch (type) {
    case BasicType::Byte: return "SIJFD";
    case BasicType::Short:
    case BasicType::Char: return "IJFD";
    case BasicType::Int: return "JFD";
    case BasicType::Long: return "FD";
    case BasicType::Float: return "D";
    default: return "";
  }
}

}  // namespace

JavaValue widen(JavaThread& thread, JavaValue value, BasicType from, BasicType to) {
  if (from == to) return value;
  if (wider_types(from).find(letter_of(to)) == std::string_view::npos) throw_type_mismatch(thread);
  if (from == BasicType::Float) return double{value.as_float()};
  int64_t integer = from == BasicType::Long ? value.as_long() : value.as_int();
  switch (to) {
    case BasicType::Long: return integer;
    case BasicType::Float: return static_cast<float>(integer);
    case BasicType::Double: return static_cast<double>(integer);
    default: return value;
  }
}

JavaValue unbox_and_widen(JavaThread& thread, Object* box, BasicType to) {
  if (box == nullptr) throw_new(thread, KnownClass::IllegalArgumentException);
  std::optional<BasicType> type = boxed_type(*box->klass());
  if (!type) throw_type_mismatch(thread);
  return widen(thread, unbox(box, *type), *type, to);
}

Object* box_if_primitive(JavaThread& thread, JavaValue value, BasicType type) {
  if (type == BasicType::Void) return nullptr;
  return type == BasicType::Reference ? value.as_object() : new_box(thread, type, value);
}

void throw_type_mismatch(JavaThread& thread) {
  throw_new(thread, KnownClass::IllegalArgumentException, "argument type mismatch");
}

}  // namespace minispot
