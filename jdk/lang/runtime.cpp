// What Runtime and the library ask about the machine: its memory, its processors and its temporary folder.
#include <sched.h>

#include <chrono>
#include <fstream>

#include "base/flags.h"
#include "jdk/native_adapter.h"
#include "runtime/classes/strings.h"
#include "runtime/threads/collection.h"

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

// The processors that the container's CPU quota amounts to, rounded up.
std::optional<int64_t> processor_quota() {
  int64_t quota = 0;
  int64_t period = 0;
  if (std::ifstream limits("/sys/fs/cgroup/cpu.max"); limits) {
    limits >> quota >> period;
  } else {
    std::ifstream("/sys/fs/cgroup/cpu/cpu.cfs_quota_us") >> quota;
    std::ifstream("/sys/fs/cgroup/cpu/cpu.cfs_period_us") >> period;
  }
  if (quota <= 0 || period <= 0) return std::nullopt;
  return (quota + period - 1) / period;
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

C_EXPORT jint JVM_ActiveProcessorCount() {
  if (flags.ActiveProcessorCount > 0) return static_cast<jint>(flags.ActiveProcessorCount);
  static const std::optional<int64_t> quota = processor_quota();
  cpu_set_t allowed;
  int64_t count = sched_getaffinity(0, sizeof(allowed), &allowed) == 0 ? CPU_COUNT(&allowed) : CPU_SETSIZE;
  return static_cast<jint>(std::min(count, quota.value_or(count)));
}

C_EXPORT jboolean JVM_IsUseContainerSupport() { return JNI_TRUE; }
C_EXPORT jboolean JVM_SupportsCX8() { return JNI_TRUE; }

}  // namespace minispot
