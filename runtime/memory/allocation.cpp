#include "runtime/memory/allocation.h"

#include <cstdio>
#include <cstdlib>

#include "base/image_data.h"
#include "heap/element_copy.h"
#include "heap/root_group.h"
#include "runtime/classes/class.h"
#include "runtime/classes/loader.h"
#include "runtime/classes/loading.h"
#include "runtime/exceptions.h"
#include "runtime/memory/collection.h"
#include "runtime/memory/java_heap.h"
#include "runtime/memory/out_of_memory_actions.h"
#include "runtime/memory/strips.h"
#include "runtime/observers.h"
#include "runtime/sampling/samples.h"
#include "runtime/threads/java_thread.h"
#include "runtime/threads/safepoint.h"
#include "runtime/threads/thread_object.h"

namespace minispot {
namespace {

constexpr std::string_view kHeapIsFull = "Java heap space";
constexpr std::string_view kNoNativeMemory = "Native memory";

IN_IMAGE Ref* shared_out_of_memory_error = nullptr;
IN_IMAGE Ref* shared_native_memory_error = nullptr;

struct NeedsCollection {};

// Only an array can be this large. One of references passes for one of ints until it is zeroed, so a marking that meets
// it meanwhile does not learn its class.
Object* finish_zeroing(JavaThread& thread, Object* object, const Class& klass, int32_t length) {
  object->set_shape(klass.kind == ShapeKind::RefArray ? primitive_array_class(BasicType::Int) : &klass);
  object->put(Array::kLengthOffset, length);
  const Handle<Array> array(thread.handles.push(object));
  for_each_strip(thread, std::exchange(thread.unzeroed_bytes, 0) - Array::kElementsOffset,
                 [&](size_t offset, size_t bytes) { std::memset(array->data<std::byte>() + offset, 0, bytes); });
  if (klass.root_group != nullptr) klass.root_group->set_marked(true);
  return array.get();
}

Object* allocate(JavaThread& thread, const Class* klass, size_t size, int32_t length = 0) {
  ASSERT(thread.state == ThreadState::Running);
  Object* object = thread.tlab.allocate(size);
  if (object != nullptr) {
    object->set_shape(klass);
    return object;
  }
  HandleScope scope(thread);
  if (klass->root_group != nullptr) scope.keep(klass->mirror());  // The caller may hold only the Class*.
  object = allocate_outside_tlab(thread, size);
  if (object == nullptr && is_world_stopped()) throw NeedsCollection();
  if (object == nullptr) throw_out_of_memory(thread, kHeapIsFull);
  if (thread.unzeroed_bytes != 0) object = finish_zeroing(thread, object, *klass, length);
  object->set_shape(klass);
  java_heap().note_new(object, size);
  sample_allocation(thread, *klass, size);
  return object;
}

Resource resource_named_by(std::string_view message) {
  if (message == kHeapIsFull) return Resource::JavaHeap;
  return message == kNoMoreThreads ? Resource::Threads : Resource::Other;
}

void require_not_negative(JavaThread& thread, int32_t length) {
  if (length < 0) throw_formatted(thread, KnownClass::NegativeArraySizeException, "{}", length);
}

// The recursion is as deep as the dimensions, of which there are at most 255.
Array* new_nested_arrays(JavaThread& thread, Class* array_class, std::span<const int32_t> lengths) {
  if (lengths.size() == 1) return new_array(thread, array_class, lengths.front());
  HandleScope scope(thread);
  const Handle<RefArray> outer = scope.keep(new_ref_array(thread, array_class, lengths.front()));
  for (int32_t i = 0; i < lengths.front(); i++) {
    const Array* inner = new_nested_arrays(thread, array_class->element, lengths.subspan(1));
    outer->store(i, inner);
  }
  return outer.get();
}

Array* clone_array(JavaThread& thread, Handle<Array> original) {
  HandleScope scope(thread);
  const Handle<Array> copy = scope.keep(new_array(thread, original->klass(), original->length()));
  copy_array_elements(thread, original, 0, copy, 0, copy->length());
  return copy.get();
}

}  // namespace

Object* new_instance(JavaThread& thread, Class* klass) { return allocate(thread, klass, klass->instance_size); }

Array* new_array(JavaThread& thread, Class* array_class, int32_t length) {
  require_not_negative(thread, length);
  if (length > Array::kMaxLength) throw_out_of_memory(thread, "Requested array size exceeds VM limit");
  Object* array = allocate(thread, array_class, Array::size_for(length, array_class->element_shift), length);
  array->put(Array::kLengthOffset, length);
  return static_cast<Array*>(array);
}

RefArray* new_ref_array(JavaThread& thread, Class* array_class, int32_t length) {
  ASSERT(array_class->kind == ShapeKind::RefArray);
  return static_cast<RefArray*>(new_array(thread, array_class, length));
}

RefArray* new_array_of(JavaThread& thread, KnownClass element, size_t length) {
  return new_ref_array(thread, array_class_of(thread, *known_class(element)), static_cast<int32_t>(length));
}

Array* new_multi_array(JavaThread& thread, Class* array_class, std::span<const int32_t> lengths) {
  for (const int32_t length : lengths) require_not_negative(thread, length);
  return new_nested_arrays(thread, array_class, lengths);
}

Object* clone_object(JavaThread& thread, Handle<Object> original) {
  if (original->klass()->is_array()) return clone_array(thread, original.as<Array>());
  const size_t size = original->size();
  Object* copy = allocate(thread, original->klass(), size);
  copy_whole_elements(copy->address_at<char>(Object::kHeaderSize), original->address_at<char>(Object::kHeaderSize),
                      size - Object::kHeaderSize);
  return copy;
}

Object* new_mirror(JavaThread& thread, Class* class_class, uint32_t static_bytes, uint32_t static_references) {
  ASSERT(class_class->kind == ShapeKind::Mirror);
  const uint32_t size = align_up(class_class->instance_size + static_bytes, kObjectAlignment);
  Object* mirror = allocate(thread, class_class, size);
  mirror->put(MirrorLayout::kSizeOffset, size);
  mirror->put(MirrorLayout::kStaticReferenceCountOffset, static_references);
  return mirror;
}

bool stop_the_world_to_allocate(JavaThread& thread, FunctionRef<void()> operation) {
  const auto has_room = [&] {
    try {
      const HandleScope scope(thread);
      stop_the_world(operation);
      return true;
    } catch (const NeedsCollection&) {
      return false;
    }
  };
  if (has_room()) return true;
  collect_garbage(thread);
  return has_room();
}

void preallocate_out_of_memory_errors(JavaThread& thread) {
  shared_out_of_memory_error = boot_loader().keep(new_throwable(thread, KnownClass::OutOfMemoryError, kHeapIsFull));
  shared_native_memory_error = boot_loader().keep(new_throwable(thread, KnownClass::OutOfMemoryError, kNoNativeMemory));
}

void throw_out_of_native_memory(JavaThread& thread) {
  act_on_lack_of_native_memory(kNoNativeMemory);
  if (shared_native_memory_error == nullptr) throw std::bad_alloc();
  throw_object(thread, decode(*shared_native_memory_error));
}

void throw_out_of_memory(JavaThread& thread) {
  forget_scoped_values(thread);
  if (shared_out_of_memory_error != nullptr) throw_object(thread, decode(*shared_out_of_memory_error));
  std::fputs("Error occurred during initialization of VM\nToo small maximum heap\n", stderr);
  std::_Exit(EXIT_FAILURE);
}

// The heap keeps a little memory back, which is usually enough for an error with a stack trace of its own.
void throw_out_of_memory(JavaThread& thread, std::string_view message) {
  if (thread.is_making_out_of_memory_error) throw_out_of_memory(thread);
  act_on_lack_of_memory(thread, message, /*is_worth_a_dump=*/resource_named_by(message) != Resource::Threads);
  observers.resource_exhausted(thread, resource_named_by(message), message);
  if (shared_out_of_memory_error == nullptr) throw_out_of_memory(thread);
  forget_scoped_values(thread);
  Object* error = nullptr;
  thread.is_making_out_of_memory_error = true;
  try {
    error = new_throwable(thread, KnownClass::OutOfMemoryError, message);
  } catch (const JavaException&) {
    take_pending_exception(thread);
  }
  thread.is_making_out_of_memory_error = false;
  if (error == nullptr || error->klass() != known_class(KnownClass::OutOfMemoryError)) throw_out_of_memory(thread);
  throw_object(thread, error);
}

}  // namespace minispot
