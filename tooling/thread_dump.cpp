#include "tooling/thread_dump.h"

#include <chrono>
#include <unordered_map>

#include "base/java_release.h"
#include "runtime/classes/class.h"
#include "runtime/classes/known_fields.h"
#include "runtime/classes/modules.h"
#include "runtime/classes/strings.h"
#include "runtime/code/stack_walk.h"
#include "runtime/continuations/continuations.h"
#include "runtime/threads/deadlocks.h"
#include "runtime/threads/processor_time.h"
#include "runtime/threads/safepoint.h"
#include "runtime/threads/threads.h"
#include "tooling/launch.h"
#include "tooling/report.h"

namespace minispot {
namespace {

constexpr int kMostFrames = 1024;

struct StatusText {
  const char* state;
  const char* activity = "runnable";
  const char* wait = "";  // What the thread does with its blocker.
};

StatusText text_of(ThreadStatus status) {
  using enum ThreadStatus;
  switch (status) {
    case New: return {"NEW"};
    case Terminated: return {"TERMINATED"};
    case Runnable: return {"RUNNABLE"};
    case Sleeping: return {"TIMED_WAITING (sleeping)", "waiting on condition"};
    case Waiting: return {"WAITING (on object monitor)", "in Object.wait()", "waiting on"};
    case TimedWaiting: return {"TIMED_WAITING (on object monitor)", "in Object.wait()", "waiting on"};
    case Parked: return {"WAITING (parking)", "waiting on condition", "parking to wait for "};
    case TimedParked: return {"TIMED_WAITING (parking)", "waiting on condition", "parking to wait for "};
    case BlockedOnMonitor: return {"BLOCKED (on object monitor)", "waiting for monitor entry", "waiting to lock"};
  }
  return {"UNKNOWN"};
}

std::string name_of(const JavaThread& thread) {
  Object* name = thread.object()->get_ref(known_fields.Thread_name);
  return name == nullptr ? "<attaching>" : string_to_utf8(name);
}

std::string describe_lock(const Object* object) {
  std::string kind = object->klass()->java_name();
  if (object->shape()->kind == ShapeKind::Mirror) kind += " for " + class_of_mirror(object)->java_name();
  return fmt::format("<{:#018x}> (a {})", reinterpret_cast<uintptr_t>(object), kind);
}

std::string source_position(const MethodBody& body, int bci) {
  if (body.method->is_native()) return "Native Method";
  const std::string_view file = body.source_file();
  if (file.empty()) return "Unknown Source";
  const int line = body.line_at(bci);
  return line < 0 ? std::string(file) : fmt::format("{}:{}", file, line);
}

void add_stack(Report& out, const JavaThread& thread, JavaFrames frames, const Object* blocker) {
  const ThreadStatus status = thread_status(thread.object());
  for (int depth = 0; !frames.done() && depth < kMostFrames; frames.next(), depth++) {
    const Method& method = frames.method();
    const std::string module = name_and_version(method.holder->module());
    out.line("\tat {}.{}({}{}{})", method.holder->java_name(), method.name, module, module.empty() ? "" : "/",
             source_position(frames.body(), frames.bci()));
    if (depth == 0 && blocker != nullptr) {
      const bool has_waited =
          status == ThreadStatus::BlockedOnMonitor && method.is_native() && method.holder->super == nullptr;
      out.line("\t- {} {}", has_waited ? "waiting to re-lock in wait()" : text_of(status).wait, describe_lock(blocker));
    }
    std::vector<const Object*> locked;
    frames.for_each_locked_object([&](const Object* object) { locked.push_back(object); });
    for (auto object = locked.rbegin(); object != locked.rend(); ++object) {
      const bool is_still_entering = depth == 0 && *object == blocker && status == ThreadStatus::BlockedOnMonitor;
      if (!is_still_entering) out.line("\t- locked {}", describe_lock(*object));
    }
  }
}

void add_stacks(Report& out, const JavaThread& thread) {
  if (entry_of_virtual_thread(thread) != nullptr) {
    add_stack(out, thread, JavaFrames::of_carrier(thread), nullptr);
    out.line("   Mounted virtual thread #{}", thread.running_object()->get<int64_t>(known_fields.Thread_tid));
  }
  add_stack(out, thread, JavaFrames(thread), blocker_of(thread));
}

void add_heading(Report& out, const JavaThread& thread, const ThreadDumpOptions& options) {
  const Object* object = thread.object();
  const StatusText status = text_of(thread_status(object));
  const bool has_decimal_ids = java_release >= 21;
  const std::chrono::nanoseconds used(processor_time(thread, CpuClock::Total));
  out.add("\"{}\" #{} ", name_of(thread), object->get<int64_t>(known_fields.Thread_tid));
  if (has_decimal_ids) out.add("[{}] ", thread.os_id);
  out.add("{}prio={} os_prio=0 cpu={:.2f}ms ", thread.is_daemon ? "daemon " : "",
          settings_of(object)->get<int32_t>(known_fields.ThreadSettings_priority),
          std::chrono::duration<double, std::milli>(used).count());
  if (options.with_allocation) out.add("allocated={}B ", thread.bytes_taken - thread.tlab.remaining());
  out.line("tid={:#018x} nid={} {}  [{:#018x}]", reinterpret_cast<uintptr_t>(&thread),
           has_decimal_ids ? std::to_string(thread.os_id) : fmt::format("{:#x}", thread.os_id), status.activity,
           align_down(reinterpret_cast<uintptr_t>(thread.exit_frame), kPageSize));
  if (entry_of_virtual_thread(thread) != nullptr) {
    out.line("   Carrying virtual thread #{}", thread.running_object()->get<int64_t>(known_fields.Thread_tid));
  } else {
    out.line("   java.lang.Thread.State: {}", status.state);
  }
}

void add_threads(Report& out, const ThreadDumpOptions& options) {
  std::unordered_map<const Object*, std::vector<const Object*>> synchronizers;
  if (options.with_synchronizers) {
    for_each_owned_synchronizer([&](const Object* lock, const Object* owner) { synchronizers[owner].push_back(lock); });
  }
  for_each_thread([&](const JavaThread& thread) {
    if (settings_of(thread.object()) == nullptr) return;
    add_heading(out, thread, options);
    add_stacks(out, thread);
    if (options.with_synchronizers) {
      const std::vector<const Object*>& owned = synchronizers[thread.object()];
      out.line("\n   Locked ownable synchronizers:{}", owned.empty() ? "\n\t- None" : "");
      for (const Object* lock : owned) out.line("\t- {}", describe_lock(lock));
    }
    out.line("");
  });
}

void add_deadlock(Report& out, const Deadlock& deadlock) {
  out.line("\nFound one Java-level deadlock:\n=============================");
  for (const JavaThread* thread : deadlock) {
    const Object* blocker = blocker_of(*thread);
    const auto address = reinterpret_cast<uintptr_t>(blocker);
    out.line("\"{}\":", name_of(*thread));
    if (thread->awaited != 0) {
      out.line("  waiting to lock monitor {0:#018x} (object {0:#018x}, a {1}),", address,
               blocker->klass()->java_name());
    } else {
      out.line("  waiting for ownable synchronizer {:#018x}, (a {}),", address, blocker->klass()->java_name());
    }
    out.line("  which is held by \"{}\"\n", name_of(*blocker_owner(*thread)));
  }
  out.line("Java stack information for the threads listed above:");
  out.line("===================================================");
  for (const JavaThread* thread : deadlock) {
    out.line("\"{}\":", name_of(*thread));
    add_stacks(out, *thread);
  }
}

size_t count_handles(void (*visit_handles)(RefVisitor)) {
  size_t count = 0;
  visit_handles([&](Ref /*slot*/) { count++; });
  return count;
}

}  // namespace

std::string describe_threads(const ThreadDumpOptions& options) {
  Report out;
  out.line("{}", local_time("%F %T"));
  out.line("Full thread dump {} ({} {}):\n", launch.property("java.vm.name"), launch.property("java.vm.version"),
           launch.property("java.vm.info"));
  stop_the_world([&] {
    add_threads(out, options);
    out.line("JNI global refs: {}, weak refs: {}\n", count_handles(visit_global_handles),
             count_handles(visit_weak_handles));
    const std::vector<Deadlock> deadlocks = find_deadlocks(/*monitors_only=*/false);
    for (const Deadlock& deadlock : deadlocks) add_deadlock(out, deadlock);
    if (!deadlocks.empty()) out.line("\nFound {} deadlock{}.\n", deadlocks.size(), deadlocks.size() == 1 ? "" : "s");
  });
  return std::move(out.text);
}

}  // namespace minispot
