// The natives of ThreadMXBean. The library names a thread by its Thread.getId(), and the current one by 0.
#include <mutex>
#include "jdk/java_objects.h"
#include "jdk/management/thread_info.h"
#include "jdk/vm_natives.h"
#include "runtime/classes/known_fields.h"
#include "runtime/statistics.h"
#include "runtime/threads/deadlocks.h"
#include "runtime/threads/processor_time.h"
#include "runtime/threads/safepoint.h"
#include "runtime/threads/threads.h"

namespace minispot {
namespace {

constexpr int64_t kCurrentThreadId = 0;
constexpr int64_t kNoSuchThread = -1;

std::atomic<bool> measures_contention = false;
std::atomic<bool> measures_cpu_time = true;
std::atomic<bool> measures_allocation = true;

template <std::atomic<bool>& setting>
bool is_enabled(JavaThread& /*thread*/, Unused /*self*/) {
  return setting;
}

template <std::atomic<bool>& setting>
void set_enabled(JavaThread& /*thread*/, Unused /*klass*/, bool value) {
  setting = value;
}

bool is_alive(const JavaThread& thread) { return thread.object() != nullptr && thread_of(thread.object()) != nullptr; }
int64_t id_of(const JavaThread& thread) { return thread.object()->get<int64_t>(known_fields.Thread_tid); }

// Null for an id that no live thread has. Good until the next safepoint.
// A monitor asks for each of thousands of threads in turn, so the table is kept until it proves out of date.
std::vector<JavaThread*> find_threads(JavaThread& thread, std::span<const int64_t> ids) {
  static std::mutex mutex;
  static std::unordered_map<int64_t, JavaThread*> by_id;
  static uint64_t removals = 0;
  const auto look_up = [&](int64_t id) -> JavaThread* {
    if (id == kCurrentThreadId) return &thread;
    const auto entry = by_id.find(id);
    return entry != by_id.end() && is_alive(*entry->second) && id_of(*entry->second) == id ? entry->second : nullptr;
  };
  const std::lock_guard lock(mutex);
  if (const uint64_t now = threads_removed();
      std::exchange(removals, now) != now || !std::ranges::all_of(ids, look_up)) {
    by_id.clear();
    for_each_thread([&](JavaThread& each) {
      if (is_alive(each)) by_id[id_of(each)] = &each;
    });
  }
  std::vector<JavaThread*> found;
  std::ranges::transform(ids, std::back_inserter(found), look_up);
  return found;
}

int64_t threads_started(JavaThread& /*thread*/, Unused /*self*/) { return statistics.threads_started; }
int32_t peak_threads(JavaThread& /*thread*/, Unused /*self*/) { return statistics.peak_threads; }
void reset_peak_threads(JavaThread& /*thread*/, Unused /*klass*/) {
  statistics.peak_threads = statistics.live_threads.load();
}

template <bool only_daemons>
int32_t count_threads(JavaThread& /*thread*/, Unused /*self*/) {
  int32_t count = 0;
  for_each_thread(
      [&](const JavaThread& each) { count += is_alive(each) && (each.is_daemon || !only_daemons) ? 1 : 0; });
  return count;
}

template <CpuClock clock>
int64_t cpu_time(const JavaThread& thread) {
  return processor_time(thread, clock);
}

int64_t allocated_bytes(const JavaThread& thread) {
  return static_cast<int64_t>(thread.bytes_taken - thread.tlab.remaining());
}

using Measure = int64_t (*)(const JavaThread& thread);

template <Measure measure>
int64_t measure_one(JavaThread& thread, Unused /*klass*/, int64_t id) {
  const JavaThread* target = id == kCurrentThreadId ? &thread : find_threads(thread, {&id, 1}).front();
  return target == nullptr ? kNoSuchThread : measure(*target);
}

template <Measure measure>
void measure_many(JavaThread& thread, Unused /*klass*/, Array* ids, Array* results) {
  std::ranges::transform(find_threads(thread, ids->elements<int64_t>()), results->data<int64_t>(),
                         [](const JavaThread* each) { return each == nullptr ? kNoSuchThread : measure(*each); });
}

int64_t all_allocated_bytes(JavaThread& /*thread*/, Unused /*klass*/) {
  int64_t total = 0;
  stop_the_world([&] {
    total = statistics.bytes_allocated_by_ended_threads;
    for_each_thread([&](const JavaThread& each) { total += allocated_bytes(each); });
  });
  return total;
}

// The library passes only 0, which here means every thread.
void reset_contention_times(JavaThread& /*thread*/, Unused /*klass*/, int64_t /*id*/) {
  stop_the_world([] {
    for_each_thread([](JavaThread& each) {
      each.blocked_totals.reset_time();
      each.waited_totals.reset_time();
    });
  });
}

// With null ids, all that are alive.
RefArray* describe_threads(JavaThread& thread, Unused /*klass*/, Array* ids, bool with_monitors,
                           bool with_synchronizers, int32_t max_depth) {
  HandleScope scope(thread);
  std::vector<Handle<Object>> threads;
  if (ids == nullptr) {
    threads = live_thread_objects(scope);
  } else {
    for (const JavaThread* each : find_threads(thread, ids->elements<int64_t>())) {
      threads.push_back(scope.keep(each == nullptr ? nullptr : each->object()));
    }
  }
  return new_thread_infos(thread, threads,
                          {.max_depth = max_depth < 0 ? SIZE_MAX : static_cast<size_t>(max_depth),
                           .with_monitors = with_monitors,
                           .with_synchronizers = with_synchronizers,
                           .with_times = measures_contention});
}

void fill_thread_infos(JavaThread& thread, Unused klass, Array* ids, int32_t max_depth, Handle<RefArray> results) {
  const RefArray* infos =
      describe_threads(thread, klass, ids, /*with_monitors=*/false, /*with_synchronizers=*/false, max_depth);
  for (int32_t i = 0; i < infos->length(); i++) results->store(i, infos->at(i));
}

// Null if there are none.
template <bool monitors_only>
RefArray* deadlocked_threads(JavaThread& thread, Unused /*klass*/) {
  HandleScope scope(thread);
  std::vector<Handle<Object>> threads;
  stop_the_world([&] {
    for (const Deadlock& deadlock : find_deadlocks(monitors_only)) {
      for (const JavaThread* each : deadlock) threads.push_back(scope.keep(each->object()));
    }
  });
  return threads.empty() ? nullptr : new_object_array(thread, *known_class(KnownClass::Thread), threads);
}

}  // namespace

VM_NATIVES(kThreadBeanNatives) = {
    {"sun/management/VMManagementImpl",
     {
         {"isThreadContentionMonitoringEnabled", direct<is_enabled<measures_contention>>},
         {"isThreadCpuTimeEnabled", direct<is_enabled<measures_cpu_time>>},
         {"isThreadAllocatedMemoryEnabled", direct<is_enabled<measures_allocation>>},
         {"getTotalThreadCount", direct<threads_started>},
         {"getLiveThreadCount", direct<count_threads<false>>},
         {"getDaemonThreadCount", direct<count_threads<true>>},
         {"getPeakThreadCount", direct<peak_threads>},
     }},
    {"sun/management/ThreadImpl",
     {
         {"setThreadContentionMonitoringEnabled0", direct<set_enabled<measures_contention>>},
         {"setThreadCpuTimeEnabled0", direct<set_enabled<measures_cpu_time>>},
         {"setThreadAllocatedMemoryEnabled0", direct<set_enabled<measures_allocation>>},
         {"resetPeakThreadCount0", direct<reset_peak_threads>},
         {"resetContentionTimes0", direct<reset_contention_times>},
         {"getThreadTotalCpuTime0", direct<measure_one<cpu_time<CpuClock::Total>>>},
         {"getThreadTotalCpuTime1", direct<measure_many<cpu_time<CpuClock::Total>>>},
         {"getThreadUserCpuTime0", direct<measure_one<cpu_time<CpuClock::User>>>},
         {"getThreadUserCpuTime1", direct<measure_many<cpu_time<CpuClock::User>>>},
         {"getThreadAllocatedMemory0", direct<measure_one<allocated_bytes>>},
         {"getThreadAllocatedMemory1", direct<measure_many<allocated_bytes>>},
         {"getTotalThreadAllocatedMemory", direct<all_allocated_bytes>},
         {"getThreadInfo1", direct<fill_thread_infos>},
         {"dumpThreads0", direct<describe_threads>},
         {"findMonitorDeadlockedThreads0", direct<deadlocked_threads<true>>},
         {"findDeadlockedThreads0", direct<deadlocked_threads<false>>},
     }},
};

}  // namespace minispot
