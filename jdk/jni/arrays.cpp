// JNI's functions for arrays. Objects move, so native code gets a copy of the elements, except in a critical region.
#include <cstdlib>

#include "classfile/descriptor.h"
#include "heap/element_copy.h"
#include "jdk/java_objects.h"
#include "jdk/jni/function_table.h"
#include "jdk/native_adapter.h"
#include "runtime/memory/collection.h"
#include "runtime/memory/mapped_memory.h"
#include "runtime/memory/strips.h"

namespace minispot {
namespace {

size_t bytes_in(const Array* array, size_t length) { return length << array->klass()->element_shift; }

jsize length_of(JavaThread& thread, Array* array) { return non_null(thread, array)->length(); }

void check_index(JavaThread& thread, Array* array, jsize index) {
  jsize length = length_of(thread, array);
  if (index < 0 || index >= length) {
    throw_new(thread, KnownClass::ArrayIndexOutOfBoundsException, index_out_of_bounds_message(index, length));
  }
}

RefArray* new_filled_array(JavaThread& thread, jsize length, Class& element, Handle<Object> initial) {
  const Handle<RefArray> array(thread.handles.push(new_ref_array(thread, array_class_of(thread, element), length)));
  const Handle<Object> value(thread.handles.push(initial.get()));
  for (jsize i = 0; value && i < length; i++) {
    array->store(i, value.get());
    thread.poll();
  }
  return array.get();
}

Object* get_element(JavaThread& thread, RefArray* array, jsize index) {
  check_index(thread, array, index);
  return array->at(index);
}

void set_element(JavaThread& thread, RefArray* array, jsize index, Object* value) {
  check_index(thread, array, index);
  Class& element = *array->klass()->element;
  if (value != nullptr && !is_instance_of(value, element)) {
    throw_formatted(thread, KnownClass::ArrayStoreException, "type mismatch: can not store {} to {}[{}]",
                    value->klass()->java_name(), source_type_name(element.descriptor()), index);
  }
  array->store(index, value);
}

template <BasicType type>
Array* new_primitive_array(JavaThread& thread, jsize length) {
  return new_array(thread, primitive_array_class(type), length);
}

void check_region(JavaThread& thread, Array* array, jsize start, jsize length) {
  constexpr KnownClass kError = KnownClass::ArrayIndexOutOfBoundsException;
  jsize limit = length_of(thread, array);
  if (length < 0) throw_formatted(thread, kError, "Length {} is negative", length);
  if (start < 0 || start > limit - length) {
    throw_formatted(thread, kError, "Array region {}..{} out of bounds for length {}", start, int64_t{start} + length,
                    limit);
  }
}

// `copy` is given a part of the array, the same part of the buffer, and their size.
template <typename Byte, typename Copy>
void copy_region(JavaThread& thread, Handle<Array> given, jsize start, jsize length, Byte* buffer, Copy copy) {
  const Handle<Array> array(thread.handles.push(given.get()));  // That one may be weak.
  check_region(thread, array.get(), start, length);
  for_each_strip(thread, bytes_in(array.get(), length), [&](size_t first, size_t size) {
    std::byte* elements = array->data<std::byte>() + bytes_in(array.get(), start);
    access_mapped_memory(thread, [&] { copy(elements + first, buffer + first, size); });
  });
}

void get_region(JavaThread& thread, Handle<Array> array, jsize start, jsize length, std::byte* buffer) {
  copy_region(thread, array, start, length, buffer, [](const std::byte* elements, std::byte* part, size_t size) {
    copy_whole_elements(part, elements, size);
  });
}

void set_region(JavaThread& thread, Handle<Array> array, jsize start, jsize length, const std::byte* buffer) {
  copy_region(thread, array, start, length, buffer, copy_whole_elements);
}

void* copy_elements(JavaThread& thread, Handle<Array> array, jboolean* is_copy) {
  const size_t size = bytes_in(array.get(), length_of(thread, array.get()));
  auto* copy = static_cast<std::byte*>(std::malloc(std::max<size_t>(size, 1)));
  if (copy == nullptr) throw_new(thread, KnownClass::OutOfMemoryError, "no native memory for a copy of an array");
  if (is_copy != nullptr) *is_copy = JNI_TRUE;
  get_region(thread, array, 0, array->length(), copy);
  return copy;
}

void release_elements(JavaThread& thread, Handle<Array> array, std::byte* copy, jint mode) {
  if (mode != JNI_ABORT) set_region(thread, array, 0, array->length(), copy);
  if (mode != JNI_COMMIT) std::free(copy);
}

void* pin_elements(JavaThread& thread, Handle<Array> array, jboolean* is_copy) {
  non_null(thread, array.get());
  enter_critical_region(thread);
  if (is_copy != nullptr) *is_copy = JNI_FALSE;
  return array->data<std::byte>();
}

void unpin_elements(JavaThread& thread, Unused /*array*/, void* /*elements*/, jint /*mode*/) {
  leave_critical_region(thread);
}

}  // namespace

void add_array_functions(JNINativeInterface_& table) {
  table.GetArrayLength = jni<length_of>;
  table.NewObjectArray = jni<new_filled_array>;
  table.GetObjectArrayElement = jni<get_element>;
  table.SetObjectArrayElement = jni<set_element>;
  table.GetPrimitiveArrayCritical = jni<pin_elements>;
  table.ReleasePrimitiveArrayCritical = jni<unpin_elements>;
#define ADD_PRIMITIVE_FUNCTIONS(Type, T)                              \
  table.New##Type##Array = jni<new_primitive_array<BasicType::Type>>; \
  table.Get##Type##ArrayElements = jni<copy_elements>;                \
  table.Release##Type##ArrayElements = jni<release_elements>;         \
  table.Get##Type##ArrayRegion = jni<get_region>;                     \
  table.Set##Type##ArrayRegion = jni<set_region>;
  MINISPOT_JNI_PRIMITIVES(ADD_PRIMITIVE_FUNCTIONS)
#undef ADD_PRIMITIVE_FUNCTIONS
}

}  // namespace minispot
