#include "runtime/threads/thread_dump.h"

#include <string>

#include "base/print.h"
#include "runtime/classes/class.h"
#include "runtime/classes/known_fields.h"
#include "runtime/classes/modules.h"
#include "runtime/classes/strings.h"
#include "runtime/code/stack_walk.h"
#include "runtime/continuations/continuations.h"
#include "runtime/threads/blocking.h"
#include "runtime/threads/deadlocks.h"
#include "runtime/threads/safepoint.h"
#include "runtime/threads/threads.h"

namespace minispot {
namespace {

constexpr int kMostFrames = 1024;

struct StatusText {
  const char* state;
  const char* wait;  // What the thread does with its blocker.
};

StatusText text_of(ThreadStatus status) {
  switch (status) {
    case ThreadStatus::New: return {"NEW", ""};
    case ThreadStatus::Terminated: return {"TERMINATED", ""};
    case ThreadStatus::Runnable: return {"RUNNABLE", ""};
    case ThreadStatus::Sleeping: return {"TIMED_WAITING (sleeping)", ""};
    case ThreadStatus::Waiting: return {"WAITING (on object monitor)", "waiting on"};
    case ThreadStatus::TimedWaiting: return {"TIMED_WAITING (on object monitor)", "waiting on"};
    case ThreadStatus::Parked: return {"WAITING (parking)", "parking to wait for "};
    case ThreadStatus::TimedParked: return {"TIMED_WAITING (parking)", "parking to wait for "};
    case ThreadStatus::BlockedOnMonitor: return {"BLOCKED (on object monitor)", "waiting to lock"};
  }
  return {"UNKNOWN", ""};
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

void print_frame(std::FILE* out, const MethodBody& body, int bci) {
  const Method& method = *body.method;
  const Module& module = method.holder->module();
  const std::string version = module.version.empty() ? "" : fmt::format("@{}", module.version);
  const std::string prefix = module.is_named() ? fmt::format("{}{}/", module.name, version) : "";
  print_to(out, "\tat {}.{}({}{})\n", method.holder->java_name(), method.name, prefix, source_position(body, bci));
}

void print_stack(std::FILE* out, const JavaThread& thread, JavaFrames frames, const Object* blocker) {
  int depth = 0;
  for (; !frames.done() && depth < kMostFrames; frames.next(), depth++) {
    print_frame(out, frames.body(), frames.bci());
    if (depth == 0 && blocker != nullptr) {
      print_to(out, "\t- {} {}\n", text_of(thread_status(thread.object())).wait, describe_lock(blocker));
    }
    frames.for_each_locked_object([&](const Object* object) {
      const bool is_still_entering = depth == 0 && object == blocker;
      if (!is_still_entering) print_to(out, "\t- locked {}\n", describe_lock(object));
    });
  }
}

void print_thread(std::FILE* out, const JavaThread& thread) {
  const Object* object = thread.object();
  print_to(out, "\"{}\" #{} {}prio={} nid={:#x}\n", name_of(thread), object->get<int64_t>(known_fields.Thread_tid),
           thread.is_daemon ? "daemon " : "", settings_of(object)->get<int32_t>(known_fields.ThreadSettings_priority),
           thread.os_id);
  if (entry_of_virtual_thread(thread) != nullptr) {
    const auto id = thread.running_object()->get<int64_t>(known_fields.Thread_tid);
    print_to(out, "   Carrying virtual thread #{}\n", id);
    print_stack(out, thread, JavaFrames::of_carrier(thread), nullptr);
    print_to(out, "   Mounted virtual thread #{}\n", id);
  } else {
    print_to(out, "   java.lang.Thread.State: {}\n", text_of(thread_status(object)).state);
  }
  print_stack(out, thread, JavaFrames(thread), blocker_of(thread));
  print_to(out, "\n");
}

void print_deadlock(std::FILE* out, const Deadlock& deadlock) {
  print_to(out, "Found one Java-level deadlock:\n=============================\n");
  for (const JavaThread* thread : deadlock) {
    const char* wait = thread->awaited != 0 ? "to lock monitor" : "for ownable synchronizer";
    print_to(out, "\"{}\":\n  waiting {} {},\n  which is held by \"{}\"\n\n", name_of(*thread), wait,
             describe_lock(blocker_of(*thread)), name_of(*blocker_owner(*thread)));
  }
}

}  // namespace

void print_thread_dump(std::FILE* out) {
  stop_the_world([out] {
    print_to(out, "Full thread dump minispot ({}):\n\n", MINISPOT_VERSION);
    for_each_thread([out](const JavaThread& thread) {
      if (settings_of(thread.object()) != nullptr) print_thread(out, thread);
    });
    const std::vector<Deadlock> deadlocks = find_deadlocks(/*monitors_only=*/false);
    for (const Deadlock& deadlock : deadlocks) print_deadlock(out, deadlock);
    if (!deadlocks.empty())
      print_to(out, "Found {} deadlock{}.\n\n", deadlocks.size(), deadlocks.size() == 1 ? "" : "s");
  });
  std::fflush(out);
}

}  // namespace minispot
