// The clocks behind System and java.time.
#include <chrono>

#include "jdk/vm_natives.h"

namespace minispot {
namespace {

int64_t nano_time(JavaThread& /*thread*/, Unused /*klass*/) { return monotonic_nanoseconds(); }
int64_t current_time_millis(JavaThread& /*thread*/, Unused /*klass*/) { return milliseconds_since_epoch(); }

// The nanoseconds since a given second of the epoch, or -1 if that is too far away.
int64_t nano_time_adjustment(JavaThread& /*thread*/, Unused /*klass*/, int64_t second) {
  constexpr int64_t kMaxDistance = int64_t{1} << 32;
  std::chrono::nanoseconds now = std::chrono::system_clock::now().time_since_epoch();
  int64_t present_second = std::chrono::floor<std::chrono::seconds>(now).count();
  if (second <= present_second - kMaxDistance || second >= present_second + kMaxDistance) return -1;
  return (now - std::chrono::seconds(second)).count();
}

}  // namespace

VM_NATIVES(kClockNatives) = {
    {"java/lang/System", {{"nanoTime", direct<nano_time>}, {"currentTimeMillis", direct<current_time_millis>}}},
    {"jdk/internal/misc/VM", {{"getNanoTimeAdjustment", direct<nano_time_adjustment>}}},
};

JVM_EXPORT(CurrentTimeMillis, current_time_millis);
JVM_EXPORT(GetNanoTimeAdjustment, nano_time_adjustment);

// libnet calls this with no environment.
C_EXPORT jlong JVM_NanoTime(JNIEnv* /*env*/, jclass /*klass*/) { return monotonic_nanoseconds(); }

}  // namespace minispot
