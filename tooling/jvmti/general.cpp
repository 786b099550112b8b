// The functions that belong to no family: memory, the names of errors, logs, extensions, and JNI's table.
#include <cstdlib>
#include <cstring>

#include "base/flags.h"
#include "base/machine.h"
#include "jdk/jni/function_table.h"
#include "runtime/hooks.h"
#include "runtime/memory/collection.h"
#include "runtime/threads/safepoint.h"
#include "tooling/agents.h"
#include "tooling/jvmti/events.h"
#include "tooling/jvmti/table.h"

namespace minispot::jvmti {
namespace {

unsigned char* allocate(Environment& /*environment*/, jlong size) {
  require(size >= 0, JVMTI_ERROR_ILLEGAL_ARGUMENT);
  return array_for_agent<unsigned char>(size);
}

void deallocate(Environment& /*environment*/, unsigned char* memory) { std::free(memory); }

// clang-format off
#define MINISPOT_JVMTI_ERRORS(NAME) \
  NAME(NONE) NAME(INVALID_THREAD) NAME(INVALID_THREAD_GROUP) NAME(INVALID_PRIORITY) NAME(THREAD_NOT_SUSPENDED) \
  NAME(THREAD_SUSPENDED) NAME(THREAD_NOT_ALIVE) NAME(INVALID_OBJECT) NAME(INVALID_CLASS) NAME(CLASS_NOT_PREPARED) \
  NAME(INVALID_METHODID) NAME(INVALID_LOCATION) NAME(INVALID_FIELDID) NAME(INVALID_MODULE) NAME(NO_MORE_FRAMES) \
  NAME(OPAQUE_FRAME) NAME(TYPE_MISMATCH) NAME(INVALID_SLOT) NAME(DUPLICATE) NAME(NOT_FOUND) NAME(INVALID_MONITOR) \
  NAME(NOT_MONITOR_OWNER) NAME(INTERRUPT) NAME(INVALID_CLASS_FORMAT) NAME(CIRCULAR_CLASS_DEFINITION) \
  NAME(FAILS_VERIFICATION) NAME(UNSUPPORTED_REDEFINITION_METHOD_ADDED) NAME(UNSUPPORTED_REDEFINITION_SCHEMA_CHANGED) \
  NAME(INVALID_TYPESTATE) NAME(UNSUPPORTED_REDEFINITION_HIERARCHY_CHANGED) \
  NAME(UNSUPPORTED_REDEFINITION_METHOD_DELETED) NAME(UNSUPPORTED_VERSION) NAME(NAMES_DONT_MATCH) \
  NAME(UNSUPPORTED_REDEFINITION_CLASS_MODIFIERS_CHANGED) NAME(UNSUPPORTED_REDEFINITION_METHOD_MODIFIERS_CHANGED) \
  NAME(UNSUPPORTED_REDEFINITION_CLASS_ATTRIBUTE_CHANGED) NAME(UNMODIFIABLE_CLASS) NAME(UNMODIFIABLE_MODULE) \
  NAME(NOT_AVAILABLE) NAME(MUST_POSSESS_CAPABILITY) NAME(NULL_POINTER) NAME(ABSENT_INFORMATION) \
  NAME(INVALID_EVENT_TYPE) NAME(ILLEGAL_ARGUMENT) NAME(NATIVE_METHOD) NAME(CLASS_LOADER_UNSUPPORTED) \
  NAME(OUT_OF_MEMORY) NAME(ACCESS_DENIED) NAME(WRONG_PHASE) NAME(INTERNAL) NAME(UNATTACHED_THREAD) \
  NAME(INVALID_ENVIRONMENT)
// clang-format on

std::string_view error_name(Environment& /*environment*/, jvmtiError error) {
#define MINISPOT_ERROR_NAME(name) \
  if (error == JVMTI_ERROR_##name) return "JVMTI_ERROR_" #name;
  MINISPOT_JVMTI_ERRORS(MINISPOT_ERROR_NAME)
#undef MINISPOT_ERROR_NAME
  require(error == kUnsupportedOperation, JVMTI_ERROR_ILLEGAL_ARGUMENT);
  return "JVMTI_ERROR_UNSUPPORTED_OPERATION";
}

jvmtiJlocationFormat location_format(Environment& /*environment*/) { return JVMTI_JLOCATION_JVMBCI; }
jint processor_count(Environment& /*environment*/) { return available_processors(); }
void force_collection(JavaThread& thread) {
  collect_garbage(thread);
  post_deferred_events(thread);
}

void set_log_flag(bool Flags::*flag, bool value) {
  flags.*flag = value;
  hooks.log_flags_changed(flag);
}

void set_verbose(Environment& /*environment*/, jvmtiVerboseFlag flag, jboolean value) {
  const bool is_on = value != JNI_FALSE;
  if (flag == JVMTI_VERBOSE_OTHER) return;
  require(flag == JVMTI_VERBOSE_GC || flag == JVMTI_VERBOSE_CLASS || flag == JVMTI_VERBOSE_JNI,
          JVMTI_ERROR_ILLEGAL_ARGUMENT);
  const auto change = [&] {
    if (flag == JVMTI_VERBOSE_JNI) return agent_host().log_native_binding(is_on);
    set_log_flag(flag == JVMTI_VERBOSE_GC ? &Flags::PrintGC : &Flags::TraceClassLoading, is_on);
  };
  JavaThread::current() == nullptr ? stop_the_world(change)
                                   : in_vm([&](JavaThread& /*thread*/) { stop_the_world(change); });
}

template <typename Extension>
std::vector<Extension> no_extensions(Environment& /*environment*/) {
  return {};
}

void set_extension_callback(Environment& /*environment*/, jint /*index*/, jvmtiExtensionEvent /*callback*/) {
  fail(JVMTI_ERROR_ILLEGAL_ARGUMENT);
}

jniNativeInterface* copy_jni_functions(JavaThread& /*thread*/) {
  const std::span<const std::byte> table = jni_function_table();
  return static_cast<jniNativeInterface*>(std::memcpy(allocate_for_agent(table.size()), table.data(), table.size()));
}

// Slot by slot, since threads in native code go on calling through it.
void replace_jni_functions(JavaThread& /*thread*/, const jniNativeInterface& given) {
  const std::span<std::byte> table = jni_function_table();
  auto* slots = reinterpret_cast<void**>(table.data());
  for (size_t i = 0; i < table.size() / sizeof(void*); i++)
    std::atomic_ref(slots[i]).store(reinterpret_cast<void* const*>(&given)[i]);
}

void refuse_sampling(Environment& /*environment*/, jint /*interval*/) { fail(JVMTI_ERROR_NOT_AVAILABLE); }

JVMTI_ROWS(add_general_functions) {
  using enum Phases;
  table.Allocate = function<allocate, Any>;
  table.Deallocate = function<deallocate, Any>;
  table.GetErrorName = function<error_name, Any>;
  table.GetJLocationFormat = function<location_format, Any>;
  table.GetAvailableProcessors = function<processor_count, Any>;
  table.ForceGarbageCollection = function<force_collection>;
  table.SetVerboseFlag = function<set_verbose, Any>;
  table.GetExtensionFunctions = function<no_extensions<jvmtiExtensionFunctionInfo>, OnLoadOrLive>;
  table.GetExtensionEvents = function<no_extensions<jvmtiExtensionEventInfo>, OnLoadOrLive>;
  table.SetExtensionEventCallback = function<set_extension_callback, OnLoadOrLive>;
  table.GetJNIFunctionTable = function<copy_jni_functions, StartOrLive>;
  table.SetJNIFunctionTable = function<replace_jni_functions, StartOrLive>;
  table.SetHeapSamplingInterval = function<refuse_sampling, OnLoadOrLive, Capability::GenerateSampledObjectAllocEvents>;
}

}  // namespace
}  // namespace minispot::jvmti
