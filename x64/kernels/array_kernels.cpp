#include "x64/kernels/array_kernels.h"

#include "heap/element_copy.h"
#include "runtime/classes/class.h"
#include "runtime/memory/checked_copy.h"
#include "runtime/memory/mapped_memory.h"
#include "runtime/memory/strips.h"
#include "runtime/threads/java_thread.h"
#include "x64/cpu_features.h"
#include "x64/kernels/bytes.h"
#include "x64/mapped_file_faults.h"

namespace minispot::kernels {
namespace {

uint8_t* unsafe_address(const Object* base, int64_t offset) {
  return reinterpret_cast<uint8_t*>(reinterpret_cast<uintptr_t>(base) + offset);
}

KernelResult try_to_copy(void* to, const void* from, size_t size) {
  const auto copy = [=] { copy_whole_elements(to, from, size); };
  return size <= kLongestUnstoppableBytes && try_mapped_access(copy) ? 0 : kDeclined;
}

KernelResult arrays_equal(const Array* a, const Array* b, size_t element_size) {
  if (a == b) return true;
  if (a == nullptr || b == nullptr || a->length() != b->length()) return false;
  return have_equal_elements(a, b, a->length() * element_size);
}

}  // namespace

KernelResult array_copy(Object* source, int32_t source_start, Object* target, int32_t target_start, int32_t count) {
  if (source == nullptr || target == nullptr) return kDeclined;
  const Class& klass = *target->klass();
  const bool needs_checks = source->klass() != &klass && !source->klass()->is_subtype_of(klass);
  const bool hold_references = klass.kind == ShapeKind::RefArray && source->shape()->kind == ShapeKind::RefArray;
  if (!klass.is_array() || (needs_checks && !hold_references)) return kDeclined;
  auto* from = static_cast<Array*>(source);
  auto* to = static_cast<Array*>(target);
  if (!is_in_range(source_start, count, from->length()) || !is_in_range(target_start, count, to->length())) {
    return kDeclined;
  }
  auto bytes = [&](size_t elements) { return elements << klass.element_shift; };
  if (bytes(count) > kLongestUnstoppableBytes) return kDeclined;
  if (needs_checks) {
    if (bytes(count) > kStripBytes) return kDeclined;
    const std::span<const Ref> elements = from->elements<Ref>().subspan(source_start, count);
    return copy_instances_of(*klass.element, to->data<Ref>() + target_start, elements) ? 0 : kDeclined;
  }
  const auto copy = hold_references ? copy_references : copy_elements;
  copy(to->data<uint8_t>() + bytes(target_start), from->data<uint8_t>() + bytes(source_start), bytes(count));
  return 0;
}

// The buffer is in eden, so no card is marked. An array's length is copied with its elements.
KernelResult clone_in_buffer(const Object* original) {
  const Class& klass = *original->klass();
  if (!klass.is_cloneable || klass.has_finalizer || klass.kind == ShapeKind::Reference) return kDeclined;
  const size_t size = original->size();
  Object* copy = JavaThread::current()->tlab.claim(size);
  if (copy == nullptr) return kDeclined;
  copy->put<uint64_t>(Object::kClassOffset, low_address(&klass));
  copy_elements(unsafe_address(copy, Object::kHeaderSize), unsafe_address(original, Object::kHeaderSize),
                size - Object::kHeaderSize);
  return encode(copy);
}

// After a fault the native meets it again, and throws.
KernelResult copy_memory(Object* /*unsafe*/, Object* source, int64_t from, Object* target, int64_t to, uint64_t size) {
  static_assert(kDeclined == -1);
  const auto copy = size <= kFewBytes && cpu_features().avx512 ? try_to_copy_few_bytes : try_to_copy;
  return copy(unsafe_address(target, to), unsafe_address(source, from), size);
}

KernelResult byte_arrays_equal(const Array* a, const Array* b) { return arrays_equal(a, b, sizeof(uint8_t)); }

KernelResult char_arrays_equal(const Array* a, const Array* b) { return arrays_equal(a, b, sizeof(char16_t)); }

KernelResult mismatch(const Object* a, int64_t a_offset, const Object* b, int64_t b_offset, int32_t length,
                      int32_t element_shift) {
  if (length < 0) return kDeclined;
  const int64_t size = int64_t{length} << element_shift;
  KernelResult at = 0;
  const auto compare = [&] { at = first_difference(unsafe_address(a, a_offset), unsafe_address(b, b_offset), size); };
  if (a != nullptr && b != nullptr) {
    compare();
  } else if (!try_mapped_access(compare)) {
    return kDeclined;  // the bytecode meets the fault again, and throws
  }
  if (at == kInterrupted) return kInterrupted;
  return kernel_result(at == size ? ~0 : static_cast<int32_t>(at >> element_shift));
}

}  // namespace minispot::kernels
