#include "runtime/memory/strips.h"

#include "heap/element_copy.h"

namespace minispot {

void copy_array_elements(JavaThread& thread, Handle<Array> source, int32_t from, Handle<Array> target, int32_t to,
                         int32_t count) {
  const int shift = source->shape()->element_shift;
  const auto bytes = [shift](size_t elements) { return elements << shift; };
  const auto copy = source->shape()->kind == ShapeKind::RefArray ? copy_references : copy_whole_elements;
  const auto copy_strip = [&](size_t offset, size_t size) {
    copy(target->data<std::byte>() + bytes(to) + offset, source->data<std::byte>() + bytes(from) + offset, size);
  };
  for_each_strip(thread, bytes(count), copy_strip, direction_of_copy(source.get() == target.get(), from, to));
}

}  // namespace minispot
