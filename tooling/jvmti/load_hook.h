// The event ClassFileLoadHook, in which agents may replace the bytes of a class.
#pragma once

#include <string_view>

#include "classfile/bytes.h"
#include "runtime/observers.h"

namespace minispot::jvmti {

struct ClassFileToTransform {
  ByteSpan bytes;
  std::string_view name;  // empty if it is not known
  Loader& loader;
  Handle<Object> protection_domain;
  Class* being_redefined = nullptr;
  // Then only the environments that can retransform are asked, and `bytes` are those of `retransformable_bytes`.
  bool is_retransformation = false;
};

// Asks first the environments that cannot retransform, and then those that can, each with the result of the one before.
TransformedBytes transform_class_bytes(JavaThread& thread, const ClassFileToTransform& file);

// Where a retransformation of the class starts.
ByteSpan retransformable_bytes(const Class& klass);

}  // namespace minispot::jvmti
