#include "runtime/java_value.h"

#include "base/check.h"

namespace minispot {

JavaValue load_value(Object* object, size_t offset, BasicType type) {
  switch (type) {
    case BasicType::Boolean: return int32_t{object->get<uint8_t>(offset)};
    case BasicType::Byte: return int32_t{object->get<int8_t>(offset)};
    case BasicType::Char: return int32_t{object->get<uint16_t>(offset)};
    case BasicType::Short: return int32_t{object->get<int16_t>(offset)};
    case BasicType::Int:
    case BasicType::Float: return object->get<int32_t>(offset);
    case BasicType::Long:
    case BasicType::Double: return object->get<int64_t>(offset);
    case BasicType::Reference: return object->get_ref(offset);
    case BasicType::Void: break;
  }
  UNREACHABLE();
}

void store_value(Object* object, size_t offset, BasicType type, JavaValue value) {
  switch (type) {
    case BasicType::Boolean: return object->put<uint8_t>(offset, value.bits & 1);
    case BasicType::Byte: return object->put<uint8_t>(offset, value.bits);
    case BasicType::Char:
    case BasicType::Short: return object->put<uint16_t>(offset, value.bits);
    case BasicType::Int:
    case BasicType::Float: return object->put<uint32_t>(offset, value.bits);
    case BasicType::Long:
    case BasicType::Double: return object->put(offset, value.bits);
    case BasicType::Reference: return object->put_ref(offset, value.as_object());
    case BasicType::Void: break;
  }
  UNREACHABLE();
}

}  // namespace minispot
