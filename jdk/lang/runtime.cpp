// What Runtime and the library ask about the machine: its memory, its processors and its temporary folder.
#include <chrono>

#include "base/flags.h"
#include "base/machine.h"
#include "jdk/native_adapter.h"
#include "runtime/classes/strings.h"
#include "runtime/memory/collection.h"

namespace minispot {
namespace {

int64_t total_memory(JavaThread& /*thread*/) { return static_cast<int64_t>(heap_usage().capacity); }
int64_t max_memory(JavaThread& /*thread*/) { return static_cast<int64_t>(heap_usage().limit); }

int64_t free_memory(JavaThread& /*thread*/) {
  HeapUsage usage = heap_usage();
  return static_cast<int64_t>(usage.capacity - usage.used);
}

std::atomic<int64_t> last_requested_collection = monotonic_nanoseconds();

void request_collection(JavaThread& thread) {
  if (!flags.DisableExplicitGC) collect_garbage(thread);
  last_requested_collection = monotonic_nanoseconds();
}

Object* temporary_directory(JavaThread& thread) { return new_string(thread, "/tmp"); }

}  // namespace

JVM_EXPORT(GetTemporaryDirectory, temporary_directory);
JVM_EXPORT_WITHOUT_ENV(TotalMemory, total_memory);
JVM_EXPORT_WITHOUT_ENV(MaxMemory, max_memory);
JVM_EXPORT_WITHOUT_ENV(FreeMemory, free_memory);
JVM_EXPORT_WITHOUT_ENV(GC, request_collection);

// In milliseconds. RMI asks for a collection when this grows too large.
C_EXPORT jlong JVM_MaxObjectInspectionAge() {
  std::chrono::nanoseconds age(monotonic_nanoseconds() - last_requested_collection);
  return std::chrono::floor<std::chrono::milliseconds>(age).count();
}

C_EXPORT jint JVM_ActiveProcessorCount() { return available_processors(); }
C_EXPORT jboolean JVM_IsUseContainerSupport() { return flags.UseContainerSupport ? JNI_TRUE : JNI_FALSE; }
C_EXPORT jboolean JVM_IsContainerized() { return is_limited_by_control_group() ? JNI_TRUE : JNI_FALSE; }

C_EXPORT jboolean JVM_IsPreviewEnabled() { return flags.EnablePreview ? JNI_TRUE : JNI_FALSE; }

C_EXPORT jboolean JVM_SupportsCX8() { return JNI_TRUE; }

}  // namespace minispot
