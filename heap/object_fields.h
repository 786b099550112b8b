// Finds the references in an object.
#pragma once

#include <algorithm>
#include <bit>
#include <span>

#include "heap/object.h"

namespace minispot {

inline uintptr_t address_of(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }
inline uintptr_t address_of(Ref ref) { return uintptr_t{ref} << kRefShift; }
inline Object* object_at(uintptr_t address) { return reinterpret_cast<Object*>(address); }
inline Ref word_at(uintptr_t address) { return encode(object_at(address)); }

// The program may be storing into the slot, so it is read just once.
[[gnu::always_inline]] inline Ref read_once(const Ref& slot) { return __atomic_load_n(&slot, __ATOMIC_RELAXED); }

inline std::span<Ref> static_references(const Object* mirror) {
  return {mirror->address_at<Ref>(mirror->shape()->instance_size),
          mirror->get<uint32_t>(MirrorLayout::kStaticReferenceCountOffset)};
}

template <typename Visit>
[[gnu::always_inline]] inline void for_each_near_reference(const Object* object, const ClassShape& shape, Visit visit) {
  Ref* const last = object->address_at<Ref>(ClassShape::kNearBytes) - 1;
  for (uint64_t bits = shape.near_references; bits != 0; bits &= bits - 1) visit(*(last - std::countr_zero(bits)));
}

// Most objects are: they have only near references, and a size that their class gives.
inline bool is_small_instance(const ClassShape& shape) {
  return shape.kind == ShapeKind::Instance && shape.instance_size <= ClassShape::kNearBytes;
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
  for_each_near_reference(object, shape, visit);
  for (const uint32_t offset : shape.far_references) visit(*object->address_at<Ref>(offset));
  if (shape.kind == ShapeKind::Mirror) [[unlikely]] {
    const std::span<Ref> statics = static_references(object);
    visit_run(statics.data(), statics.size());
  }
}

// `offset` lies inside the object.
[[gnu::always_inline]] inline bool has_reference_at(const Object* object, size_t offset) {
  const ClassShape& shape = *object->shape();
  if (shape.has_elements()) {
    const size_t index = (offset - Array::kElementsOffset) / sizeof(Ref);
    return shape.kind == ShapeKind::RefArray &&
           index < static_cast<size_t>(static_cast<const Array*>(object)->length());
  }
  if (offset >= shape.instance_size)
    return (offset - shape.instance_size) / sizeof(Ref) < static_references(object).size();
  if (offset < ClassShape::kNearBytes) return (shape.near_references & ClassShape::near_bit(offset)) != 0;
  return std::ranges::find(shape.far_references, offset) != shape.far_references.end();
}

}  // namespace minispot
