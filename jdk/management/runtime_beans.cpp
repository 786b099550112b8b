// The beans of the runtime, the classes and the compilers.
//
// libmanagement would forward every native to a table of functions whose layout differs between the JDK's vendors.
// So this folder binds the natives themselves, and the table need only let that library load.
#include <unistd.h>

#include "base/flags.h"
#include "jdk/management/milliseconds.h"
#include "jdk/vm_natives.h"
#include "runtime/classes/class_totals.h"
#include "runtime/classes/known_fields.h"
#include "runtime/classes/strings.h"
#include "runtime/hooks.h"
#include "runtime/statistics.h"
#include "runtime/threads/safepoint.h"

namespace minispot {
namespace {

constexpr jint kManagementVersion = 0x20030000;

struct ManagementTable {
  void* reserved[2] = {};
  jint (*version)(JNIEnv* env) = [](JNIEnv* /*env*/) { return kManagementVersion; };
};

Object* version(JavaThread& thread, Unused /*klass*/) { return new_string(thread, "3.0"); }

void declare_support(JavaThread& /*thread*/, Class& klass) {
  for (const char* feature :
       {"compTimeMonitoringSupport", "threadContentionMonitoringSupport", "currentThreadCpuTimeSupport",
        "otherThreadCpuTimeSupport", "objectMonitorUsageSupport", "synchronizerUsageSupport",
        "threadAllocatedMemorySupport", "remoteDiagnosticCommandsSupport"}) {
    klass.mirror()->put(find_field_offset(klass, feature), true);
  }
}

int32_t process_id(JavaThread& /*thread*/, Unused /*self*/) { return getpid(); }
int64_t start_time(JavaThread& /*thread*/, Unused /*self*/) { return statistics.start_milliseconds; }

int64_t uptime(JavaThread& /*thread*/, Unused /*self*/) { return whole_milliseconds(statistics.uptime_nanoseconds()); }

int64_t compile_time(JavaThread& /*thread*/, Unused /*self*/) {
  return whole_milliseconds(statistics.compile_nanoseconds);
}

int64_t classes_unloaded(JavaThread& /*thread*/, Unused /*self*/) { return unloaded_classes.count; }
int64_t classes_ever_loaded(JavaThread& /*thread*/, Unused /*self*/) { return loaded_classes.count; }

template <bool Flags::*flag>
struct Verbosity {
  static bool get(JavaThread& /*thread*/, Unused /*self*/) { return flags.*flag; }

  static void set(JavaThread& /*thread*/, Unused /*self*/, bool value) {
    stop_the_world([&] {
      flags.*flag = value;
      hooks.log_flags_changed(flag);
    });
  }
};

int64_t refuse_counter(JavaThread& thread, Unused /*self*/) {
  throw_new(thread, KnownClass::UnsupportedOperationException, "minispot does not have HotSpot's internal counters");
}

}  // namespace

VM_NATIVES(kRuntimeBeanNatives) = {
    {"sun/management/VMManagementImpl",
     {
         {"getVersion0", direct<version>},
         {"initOptionalSupportFields", direct<declare_support>},
         {"getProcessId", direct<process_id>},
         {"getStartupTime", direct<start_time>},
         {"getUptime0", direct<uptime>},
         {"getTotalCompileTime", direct<compile_time>},
         {"getTotalClassCount", direct<classes_ever_loaded>},
         {"getUnloadedClassCount", direct<classes_unloaded>},
         {"getVerboseClass", direct<Verbosity<&Flags::TraceClassLoading>::get>},
         {"getVerboseGC", direct<Verbosity<&Flags::PrintGC>::get>},
         {"getSafepointCount", direct<refuse_counter>},
         {"getTotalSafepointTime", direct<refuse_counter>},
         {"getSafepointSyncTime", direct<refuse_counter>},
         {"getTotalApplicationNonStoppedTime", direct<refuse_counter>},
         {"getLoadedClassSize", direct<refuse_counter>},
         {"getUnloadedClassSize", direct<refuse_counter>},
         {"getClassLoadingTime", direct<refuse_counter>},
         {"getMethodDataSize", direct<refuse_counter>},
         {"getInitializedClassCount", direct<refuse_counter>},
         {"getClassInitializationTime", direct<refuse_counter>},
         {"getClassVerificationTime", direct<refuse_counter>},
     }},
    {"sun/management/HotspotThread", {{"getInternalThreadCount", direct<refuse_counter>}}},
    {"sun/management/ClassLoadingImpl", {{"setVerboseClass", direct<Verbosity<&Flags::TraceClassLoading>::set>}}},
    {"sun/management/MemoryImpl", {{"setVerboseGC", direct<Verbosity<&Flags::PrintGC>::set>}}},
};

C_EXPORT const void* JVM_GetManagement(jint /*version*/) {
  static constexpr ManagementTable kTable;
  return &kTable;
}

}  // namespace minispot
