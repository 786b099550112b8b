// A field of a loaded class.
#pragma once

#include <string_view>

#include "base/basic_type.h"
#include "classfile/class_file.h"
#include "heap/object.h"

namespace minispot {

struct Class;

struct Field {
  int32_t offset = 0;  // in an instance, or for a static in its class's mirror
  BasicType type = BasicType::Int;
  bool is_stored_late = false;  // it is final, yet not only an initializer stores to it, as old class files may
  AccessFlags access;
  Ref* static_base = nullptr;  // the slot of the holder's mirror
  Class* holder = nullptr;
  const FieldInfo* info = nullptr;  // null for an injected field
  std::string_view name;
  std::string_view descriptor;

  bool is_static() const { return access.is_static(); }
  bool is_stable() const { return info != nullptr && info->hints.has(Hint::Stable); }
  // A final field that reflection refuses to write: a static one, or one of a record or a hidden class.
  bool is_trusted_final() const;
  // Its place in holder->fields.
  int index() const;
};

}  // namespace minispot
