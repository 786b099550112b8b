// The functions that list a thread's frames and its monitors.
#include <algorithm>

#include "base/java_release.h"
#include "runtime/continuations/continuations.h"
#include "runtime/continuations/suspended_monitors.h"
#include "runtime/threads/safepoint.h"
#include "runtime/threads/threads.h"
#include "tooling/debugger/thread_stack.h"
#include "tooling/jvmti/table.h"
#include "tooling/jvmti/thread_states.h"
#include "tooling/redefinition/obsolete_methods.h"

namespace minispot::jvmti {
namespace {

jvmtiFrameInfo describe(const VisibleFrames& frame) {
  return {to_agent(&method_as_agents_see(frame.body())), frame.location()};
}

std::vector<jvmtiFrameInfo> describe_frames(VisibleFrames frames, jint most) {
  require(most >= 0, JVMTI_ERROR_ILLEGAL_ARGUMENT);
  std::vector<jvmtiFrameInfo> infos;
  for (; !frames.done() && std::ssize(infos) < most; frames.next()) infos.push_back(describe(frames));
  return infos;
}

// A negative start counts from the oldest frame.
jint get_stack_trace(JavaThread& thread, LiveThread target, jint start, jint most, jvmtiFrameInfo& buffer) {
  std::vector<jvmtiFrameInfo> infos;
  read_stack(thread, target, [&](const ThreadStack& stack) {
    const int height = start != 0 ? stack.frames.height() : 0;
    require(start == 0 || (start < height && start >= -height), JVMTI_ERROR_ILLEGAL_ARGUMENT);
    infos =
        describe_frames(start == 0 ? stack.frames : stack.frames.at_depth(start > 0 ? start : height + start), most);
  });
  std::ranges::copy(infos, &buffer);
  return static_cast<jint>(infos.size());
}

// At one instant, and in one piece of memory, with the frames after the threads.
jvmtiStackInfo* describe_stacks(JavaThread& thread, std::span<const Handle<Object>> targets, jint most) {
  require(most >= 0, JVMTI_ERROR_ILLEGAL_ARGUMENT);
  std::vector<jvmtiStackInfo> stacks;
  std::vector<jvmtiFrameInfo> frames;
  stop_the_world([&] {
    for (const Handle<Object> target : targets) {
      read_stack(thread, target, [&](const ThreadStack& stack) {
        const std::vector<jvmtiFrameInfo> own = describe_frames(stack.frames, most);
        stacks.push_back({to_agent(target), thread_state(target.get()), nullptr, static_cast<jint>(own.size())});
        frames.insert(frames.end(), own.begin(), own.end());
      });
    }
  });
  auto* result =
      static_cast<jvmtiStackInfo*>(allocate_for_agent(std::span(stacks).size_bytes() + std::span(frames).size_bytes()));
  auto* next_frame = reinterpret_cast<jvmtiFrameInfo*>(result + stacks.size());
  std::ranges::copy(frames, next_frame);
  for (jvmtiStackInfo& stack : stacks) stack.frame_buffer = std::exchange(next_frame, next_frame + stack.frame_count);
  std::ranges::copy(stacks, result);
  return result;
}

jint get_all_stack_traces(JavaThread& thread, jint most, jvmtiStackInfo*& result) {
  HandleScope scope(thread);
  std::vector<Handle<Object>> targets = live_thread_objects(scope);
  result = describe_stacks(thread, targets, most);
  return static_cast<jint>(targets.size());
}

jvmtiStackInfo* get_thread_list_stack_traces(JavaThread& thread, jint count, const jthread& list, jint most) {
  std::vector<Handle<Object>> targets;
  for (jthread given : checked_list(count, &list)) targets.push_back(any_thread_of(thread, named_thread(given)));
  return describe_stacks(thread, targets, most);
}

jint get_frame_count(JavaThread& thread, LiveThread target) {
  jint count = 0;
  read_stack(thread, target, [&](const ThreadStack& stack) { count = stack.frames.height(); });
  return count;
}

jlocation get_frame_location(JavaThread& thread, LiveThread target, jint depth, jmethodID& method) {
  jvmtiFrameInfo info = {};
  read_stack(thread, target, [&](const ThreadStack& stack) { info = describe(stack.frames.at_depth(depth)); });
  method = info.method;
  return info.location;
}

// What it is waiting to lock, or is waiting on.
Object* awaited_by(const Object* target, const ThreadStack& stack) {
  if (stack.runner != nullptr)
    return owner_of_newest_frames(*stack.runner) == target ? decode(stack.runner->awaited) : nullptr;
  const MonitorWait* wait = monitor_wait_in_heap(target);
  return wait != nullptr ? awaited_object(*wait) : nullptr;
}

// From JDK 23 on, a thread that only waits for a notification contends for nothing.
jobject get_contended_monitor(JavaThread& thread, LiveThread target) {
  jobject monitor = nullptr;
  read_stack(thread, target, [&](const ThreadStack& stack) {
    const bool counts =
        java_release < 23 || (thread_state(target.get()) & JVMTI_THREAD_STATE_BLOCKED_ON_MONITOR_ENTER) != 0;
    if (counts) monitor = to_agent(awaited_by(target.get(), stack));
  });
  return monitor;
}

// The newest first, and then those that JNI has entered.
std::vector<jvmtiMonitorStackDepthInfo> get_monitors_with_depths(JavaThread& thread, LiveThread target) {
  constexpr jint kOfNoFrame = -1;
  std::vector<jvmtiMonitorStackDepthInfo> monitors;
  open_stack(thread, target, [&](const ThreadStack& stack) {
    monitors.clear();
    std::vector<const Object*> seen = {nullptr, awaited_by(target.get(), stack)};
    const auto add = [&](const Object* object, jint depth) {
      if (std::ranges::count(seen, object) != 0) return;
      seen.push_back(object);
      monitors.push_back({to_agent(object), depth});
    };
    jint depth = 0;
    for (VisibleFrames frame = stack.frames; !frame.done(); frame.next(), depth++) {
      frame.for_each_locked_object([&](const Object* object) { add(object, depth); });
    }
    if (stack.runner == nullptr) return;
    const ContinuationEntry* guest = entry_of_virtual_thread(*stack.runner);
    std::span<const LockEntry> locks = stack.runner->locks.entries();
    if (guest != nullptr)
      locks = is_virtual_thread(target.get()) ? locks.subspan(guest->outer_locks) : locks.first(guest->outer_locks);
    for (const LockEntry& lock : locks) add(decode(lock.object), kOfNoFrame);
  });
  return monitors;
}

std::vector<jobject> get_monitors(JavaThread& thread, LiveThread target) {
  std::vector<jobject> monitors;
  for (const jvmtiMonitorStackDepthInfo& info : get_monitors_with_depths(thread, target))
    monitors.push_back(info.monitor);
  return monitors;
}

JVMTI_ROWS(add_stack_functions) {
  table.GetStackTrace = function<get_stack_trace>;
  table.GetAllStackTraces = function<get_all_stack_traces>;
  table.GetThreadListStackTraces = function<get_thread_list_stack_traces>;
  table.GetFrameCount = function<get_frame_count>;
  table.GetFrameLocation = function<get_frame_location>;
  table.GetCurrentContendedMonitor =
      function<get_contended_monitor, Phases::Live, Capability::GetCurrentContendedMonitor>;
  table.GetOwnedMonitorInfo = function<get_monitors, Phases::Live, Capability::GetOwnedMonitorInfo>;
  table.GetOwnedMonitorStackDepthInfo =
      function<get_monitors_with_depths, Phases::Live, Capability::GetOwnedMonitorStackDepthInfo>;
  table.offer({Capability::GetCurrentContendedMonitor, Capability::GetOwnedMonitorInfo,
               Capability::GetOwnedMonitorStackDepthInfo});
}

}  // namespace
}  // namespace minispot::jvmti
