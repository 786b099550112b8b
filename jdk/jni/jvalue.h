// JNI's union of all values.
#pragma once

#include "jdk/native_adapter.h"
#include "runtime/java_value.h"

namespace minispot {

inline JavaValue from_jvalue(jvalue value, BasicType type) {
  switch (type) {
    case BasicType::Boolean: return value.z != JNI_FALSE;
    case BasicType::Byte: return value.b;
    case BasicType::Char: return value.c;
    case BasicType::Short: return value.s;
    case BasicType::Int: return value.i;
    case BasicType::Long: return value.j;
    case BasicType::Float: return value.f;
    case BasicType::Double: return value.d;
    default: return object_of(value.l);
  }
}

// Every primitive member of the union starts at its lowest byte.
inline jvalue primitive_to_jvalue(JavaValue value) { return {.j = value.as_long()}; }

}  // namespace minispot
