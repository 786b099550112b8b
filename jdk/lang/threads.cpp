// The natives of Thread.
#include "runtime/threads/threads.h"

#include <sched.h>

#include "base/os_thread.h"
#include "jdk/java_objects.h"
#include "jdk/stack/stack_trace.h"
#include "jdk/vm_natives.h"
#include "runtime/classes/known_fields.h"
#include "runtime/classes/strings.h"
#include "runtime/threads/blocking.h"
#include "runtime/threads/monitors.h"
#include "runtime/threads/safepoint.h"
#include "runtime/threads/thread_requests.h"

namespace minispot {
namespace {

Object* current_thread(JavaThread& thread, Unused /*klass*/) { return thread.object(); }

// The field that marks a thread which was stopped before its start.
int32_t stillborn_offset() { return find_field_offset(*known_class(KnownClass::Thread), "stillborn"); }

void end_at_once(JavaThread& /*thread*/) {}

void start(JavaThread& thread, Handle<Object> self) {
  start_thread(thread, self, self->get<bool>(stillborn_offset()) ? end_at_once : nullptr);
}

void yield(JavaThread& thread, Unused /*klass*/) {
  SafeScope blocked(thread);
  sched_yield();
}

void sleep_for(JavaThread& thread, Unused /*klass*/, int64_t milliseconds) {
  sleep_thread(thread, milliseconds);
  wait_while_suspended(thread);
}

void interrupt(JavaThread& /*thread*/, Object* self) { interrupt_thread(self); }

bool has_lock_of(JavaThread& thread, Unused /*klass*/, Object* object) {
  return holds_lock(thread, non_null(thread, object));
}

// As on HotSpot for Linux, a priority is only recorded.
void set_priority(JavaThread& /*thread*/, Object* self, int32_t priority) {
  self->put(known_fields.Thread_priority, priority);
}

void set_native_name(JavaThread& thread, Object* self, Object* name) {
  if (self == thread.object()) name_os_thread(string_to_utf8(name));
}

// A thread that waits is woken as by an interrupt, and meets the throwable as it makes the InterruptedException.
void stop(JavaThread& thread, Handle<Object> self, Handle<Object> throwable) {
  if (self.get() == thread.object()) throw_object(thread, non_null(thread, throwable.get()));
  if (thread_of(self.get()) == nullptr) {
    self->put(stillborn_offset(), true);
    return;
  }
  request_stop(self, throwable);
  self->put(known_fields.Thread_interrupted, true);
  interrupt_thread(self.get());
}

void suspend(JavaThread& thread, Handle<Object> self) {
  request_suspension(self, true);
  wait_while_suspended(thread);
}

void resume(JavaThread& /*thread*/, Handle<Object> self) { request_suspension(self, false); }

RefArray* all_threads(JavaThread& thread, Unused /*klass*/) {
  HandleScope scope(thread);
  return new_object_array(thread, *known_class(KnownClass::Thread), live_thread_objects(scope));
}

// A thread that is not alive gets null.
RefArray* dump_threads(JavaThread& thread, Unused /*klass*/, Handle<RefArray> threads) {
  std::vector<std::optional<StackTrace>> traces(non_null(thread, threads.get())->length());
  stop_the_world([&] {
    for (int32_t i = 0; i < threads->length(); i++) {
      JavaThread* target = threads->at(i) == nullptr ? nullptr : thread_of(threads->at(i));
      if (target != nullptr) traces[i] = capture_stack(thread, *target, SIZE_MAX);
    }
  });
  Class& trace_class = *array_class_of(thread, *known_class(KnownClass::StackTraceElement));
  return map_to_array(thread, trace_class, traces, [&](const std::optional<StackTrace>& trace) {
    return trace ? new_stack_trace_elements(thread, *trace) : nullptr;
  });
}

}  // namespace

const VmNatives kThreadNatives = {
    {"java/lang/Thread",
     {
         {"currentThread", direct<current_thread>},
         {"holdsLock", direct<has_lock_of>},
         {"sleep", direct<sleep_for>},
         {"yield", direct<yield>},
     }},
};

JVM_EXPORT(CurrentThread, current_thread);
JVM_EXPORT(StartThread, start);
JVM_EXPORT(Yield, yield);
JVM_EXPORT(Sleep, sleep_for);
JVM_EXPORT(Interrupt, interrupt);
JVM_EXPORT(HoldsLock, has_lock_of);
JVM_EXPORT(SetThreadPriority, set_priority);
JVM_EXPORT(SetNativeThreadName, set_native_name);
JVM_EXPORT(StopThread, stop);
JVM_EXPORT(SuspendThread, suspend);
JVM_EXPORT(ResumeThread, resume);
JVM_EXPORT(GetAllThreads, all_threads);
JVM_EXPORT(DumpThreads, dump_threads);

}  // namespace minispot
