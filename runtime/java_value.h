// A Java value of any type, as it travels in a register or a stack slot.
#pragma once

#include <bit>
#include <cstdint>

#include "base/basic_type.h"
#include "heap/handles.h"

namespace minispot {

// An int, a float or a Ref is in the low half, and the high half is zero. Smaller integers are widened to int.
// A reference in here is raw: it is good until the next safepoint.
struct JavaValue {
  uint64_t bits = 0;

  JavaValue() = default;
  JavaValue(int32_t value) : bits(static_cast<uint32_t>(value)) {}
  JavaValue(int64_t value) : bits(static_cast<uint64_t>(value)) {}
  JavaValue(float value) : bits(std::bit_cast<uint32_t>(value)) {}
  JavaValue(double value) : bits(std::bit_cast<uint64_t>(value)) {}
  JavaValue(Object* value) : bits(encode(value)) {}
  JavaValue(std::nullptr_t) {}
  template <typename T>
  JavaValue(Handle<T> value) : bits(encode(value.get())) {}

  int32_t as_int() const { return static_cast<int32_t>(bits); }
  int64_t as_long() const { return static_cast<int64_t>(bits); }
  float as_float() const { return std::bit_cast<float>(static_cast<uint32_t>(bits)); }
  double as_double() const { return std::bit_cast<double>(bits); }
  Object* as_object() const { return decode(static_cast<Ref>(bits)); }
};

// A field or an element, `offset` bytes into the object. A store marks the card.
JavaValue load_value(Object* object, size_t offset, BasicType type);
void store_value(Object* object, size_t offset, BasicType type, JavaValue value);

}  // namespace minispot
