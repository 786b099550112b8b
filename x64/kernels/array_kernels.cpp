#include "x64/kernels/array_kernels.h"

#include "heap/element_copy.h"
#include "runtime/classes/class.h"
#include "runtime/memory/mapped_memory.h"
#include "x64/kernels/bytes.h"

namespace minispot::kernels {
namespace {

KernelResult arrays_equal(const Array* a, const Array* b, size_t element_size) {
  if (a == b) return true;
  if (a == nullptr || b == nullptr || a->length() != b->length()) return false;
  return have_equal_elements(a, b, a->length() * element_size);
}

}  // namespace

KernelResult array_copy(Object* source, int32_t source_start, Object* target, int32_t target_start, int32_t count) {
  if (source == nullptr || target == nullptr) return kDeclined;
  const Class& klass = *target->klass();
  if (!klass.is_array() || (source->klass() != &klass && !source->klass()->is_subtype_of(klass))) return kDeclined;
  auto* from = static_cast<Array*>(source);
  auto* to = static_cast<Array*>(target);
  if (!is_in_range(source_start, count, from->length()) || !is_in_range(target_start, count, to->length())) {
    return kDeclined;
  }
  auto bytes = [&](size_t elements) { return elements << klass.element_shift; };
  if (bytes(count) > kLongestUnstoppableBytes) return kDeclined;
  const auto copy = klass.kind == ShapeKind::RefArray ? copy_references : copy_whole_elements;
  copy(to->data<uint8_t>() + bytes(target_start), from->data<uint8_t>() + bytes(source_start), bytes(count));
  return 0;
}

KernelResult byte_arrays_equal(const Array* a, const Array* b) { return arrays_equal(a, b, sizeof(uint8_t)); }

KernelResult char_arrays_equal(const Array* a, const Array* b) { return arrays_equal(a, b, sizeof(char16_t)); }

KernelResult mismatch(const Object* a, int64_t a_offset, const Object* b, int64_t b_offset, int32_t length,
                      int32_t element_shift) {
  auto address = [](const Object* base, int64_t offset) {
    return reinterpret_cast<const uint8_t*>(reinterpret_cast<uintptr_t>(base) + offset);
  };
  if (length < 0) return kDeclined;
  const int64_t size = int64_t{length} << element_shift;
  KernelResult at = 0;
  const auto compare = [&] { at = first_difference(address(a, a_offset), address(b, b_offset), size); };
  if (a != nullptr && b != nullptr) {
    compare();
  } else if (!try_mapped_access(compare)) {
    return kDeclined;  // the bytecode meets the fault again, and throws
  }
  if (at == kInterrupted) return kInterrupted;
  return kernel_result(at == size ? ~0 : static_cast<int32_t>(at >> element_shift));
}

}  // namespace minispot::kernels
