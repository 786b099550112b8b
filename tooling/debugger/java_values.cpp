#include "tooling/debugger/java_values.h"

#include <algorithm>

namespace minispot::jvmti {
namespace {

bool has_supertype_named(const Class& klass, std::string_view descriptor) {
  if (klass.is_array() && descriptor.starts_with('[')) return has_supertype_named(*klass.element, descriptor.substr(1));
  const auto is_named = [&](const Class* type) { return type->descriptor() == descriptor; };
  for (const Class* super = &klass; super != nullptr; super = super->super) {
    if (is_named(super)) return true;
  }
  return std::ranges::any_of(klass.secondaries(), is_named);
}

}  // namespace

bool fits_descriptor(const Object* object, std::string_view descriptor) {
  return object == nullptr || has_supertype_named(*object->klass(), descriptor);
}

}  // namespace minispot::jvmti
