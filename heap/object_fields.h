// Finds the references in an object.
#pragma once

#include <span>

#include "heap/object.h"

namespace minispot {

inline uintptr_t address_of(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }
inline uintptr_t address_of(Ref ref) { return uintptr_t{ref} << kRefShift; }
inline Object* object_at(uintptr_t address) { return reinterpret_cast<Object*>(address); }

inline std::span<Ref> static_references(const Object* mirror) {
  return {mirror->address_at<Ref>(mirror->shape()->instance_size),
          mirror->get<uint32_t>(MirrorLayout::kStaticReferenceCountOffset)};
}

// Calls `visit(Ref&)` on each slot, last to first: a collector that pushes them then pops the first field first,
// which lays a structure out in the order that programs tend to read it.
template <typename Visit>
[[gnu::always_inline]] inline void for_each_reference(const Object* object, const ClassShape& shape, Visit visit) {
  const auto visit_run = [&](Ref * first, size_t count) __attribute__((always_inline)) {
    for (Ref* slot = first + count; slot != first;) visit(*--slot);
  };
  if (shape.has_elements()) {
    const auto* array = static_cast<const Array*>(object);
    if (shape.kind == ShapeKind::RefArray) visit_run(array->data<Ref>(), array->length());
    return;
  }
  for (size_t i = shape.reference_runs.size(); i-- > 0;) {
    const ReferenceRun run = shape.reference_runs[i];
    visit_run(object->address_at<Ref>(run.offset), run.count);
  }
  if (shape.kind == ShapeKind::Mirror) [[unlikely]] {
    const std::span<Ref> statics = static_references(object);
    visit_run(statics.data(), statics.size());
  }
}

}  // namespace minispot
