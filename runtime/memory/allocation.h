// Making objects. All of these may collect, and throw OutOfMemoryError. Fields and elements start as zero.
// None initializes a class, checks that it may be instantiated, or runs a constructor.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "heap/handles.h"
#include "heap/object.h"

namespace minispot {

inline constexpr std::string_view kNoMoreThreads =
    "unable to create native thread: possibly out of memory or process/resource limits reached";

class JavaThread;
enum class KnownClass : uint8_t;

Object* new_instance(JavaThread& thread, Class* klass);
// These throw NegativeArraySizeException too.
Array* new_array(JavaThread& thread, Class* array_class, int32_t length);
RefArray* new_ref_array(JavaThread& thread, Class* array_class, int32_t length);
// `element` is loaded.
RefArray* new_array_of(JavaThread& thread, KnownClass element, size_t length);
// `lengths` has the outermost first, and may be fewer than the class's dimensions.
Array* new_multi_array(JavaThread& thread, Class* array_class, std::span<const int32_t> lengths);

// A shallow copy. The caller checks for Cloneable, and registers the copy if it has a finalizer.
Object* clone_object(JavaThread& thread, Handle<Object> original);

// An instance of `class_class` (java.lang.Class), followed by `static_bytes` of statics that begin with
// `static_references` references.
Object* new_mirror(JavaThread& thread, Class* class_class, uint32_t static_bytes, uint32_t static_references);

// As `stop_the_world`, but the operation may allocate. No object moves meanwhile: if the heap is full, the operation
// ends at that allocation, and begins again after a collection. False if there was no room even then.
[[nodiscard]] bool stop_the_world_to_allocate(JavaThread& thread, FunctionRef<void()> operation);

// Once, during boot, when OutOfMemoryError is initialized. Before that, running out of memory ends the VM.
void preallocate_out_of_memory_errors(JavaThread& thread);
// "Java heap space", with no need for memory.
[[noreturn]] void throw_out_of_memory(JavaThread& thread);
// With no need for memory of any kind, and no safepoint (native_memory.h).
[[noreturn]] void throw_out_of_native_memory(JavaThread& thread);
// Every other lack of memory comes here too, so that ExitOnOutOfMemoryError sees it.
[[noreturn]] void throw_out_of_memory(JavaThread& thread, std::string_view message);

}  // namespace minispot
