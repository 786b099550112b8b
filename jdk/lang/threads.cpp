// The natives of Thread.
#include "runtime/threads/threads.h"

#include <sched.h>

#include "base/image_data.h"
#include "base/os_thread.h"
#include "jdk/java_objects.h"
#include "jdk/release/release.h"
#include "jdk/vm_natives.h"
#include "runtime/classes/known_fields.h"
#include "runtime/classes/loader.h"
#include "runtime/classes/strings.h"
#include "runtime/threads/blocking.h"
#include "runtime/threads/monitors.h"
#include "runtime/threads/thread_requests.h"

namespace minispot {
namespace {

void end_at_once(JavaThread& /*thread*/) {}

void start(JavaThread& thread, Handle<Object> self) {
  const bool was_stopped =
      known_fields.Thread_stillborn != kAbsentField && self->get<bool>(known_fields.Thread_stillborn);
  start_thread(thread, self, was_stopped ? end_at_once : nullptr);
}

// The library counts at this address, and keeps it in a static, so an image has to hold it.
int64_t* next_thread_id(JavaThread& /*thread*/, Unused /*klass*/) {
  IN_IMAGE static int64_t* counter = nullptr;
  if (counter == nullptr) counter = boot_loader().arena.make<int64_t>(release().main_thread_id + 1);
  return counter;
}

void yield(JavaThread& thread, Unused /*klass*/) {
  SafeScope blocked(thread);
  sched_yield();
}

template <Deadline (*deadline_after)(int64_t)>
void sleep_for(JavaThread& thread, Unused /*klass*/, int64_t time) {
  if (time < 0) throw_new(thread, KnownClass::IllegalArgumentException, "timeout value is negative");
  sleep_thread(thread, deadline_after(time));
  wait_while_suspended(thread);
}

void interrupt(JavaThread& /*thread*/, Object* self) { interrupt_thread(self); }

bool has_lock_of(JavaThread& thread, Unused /*klass*/, Object* object) {
  return (non_null(thread, object)->status() & Status::kLocked) != 0 && holds_lock(thread, object);
}

// As on HotSpot for Linux, a priority is only recorded.
void set_priority(JavaThread& /*thread*/, Object* self, int32_t priority) {
  settings_of(self)->put(known_fields.ThreadSettings_priority, priority);
}

void set_native_name(JavaThread& thread, Object* self, Object* name) {
  if (self == thread.object()) name_os_thread(string_to_utf8(name));
}

// A thread that waits is woken as by an interrupt, and meets the throwable as it makes the InterruptedException.
void stop(JavaThread& thread, Handle<Object> self, Handle<Object> throwable) {
  if (self.get() == thread.object()) throw_object(thread, non_null(thread, throwable.get()));
  if (thread_of(self.get()) == nullptr) {
    self->put(known_fields.Thread_stillborn, true);
    return;
  }
  request_stop(self, throwable);
  self->put(known_fields.Thread_interrupted, true);
  interrupt_thread(self.get());
}

void suspend_other(JavaThread& thread, Handle<Object> self) {
  request_suspension(self, true);
  wait_while_suspended(thread);
}

void resume(JavaThread& /*thread*/, Handle<Object> self) { request_suspension(self, false); }

RefArray* all_threads(JavaThread& thread, Unused /*klass*/) {
  HandleScope scope(thread);
  return new_object_array(thread, *known_class(KnownClass::Thread), live_thread_objects(scope));
}

}  // namespace

VM_NATIVES(kThreadNatives) = {
    {"java/lang/Thread",
     {
         {"holdsLock", direct<has_lock_of>},
         {"sleep", direct<sleep_for<deadline_after_milliseconds>>},
         {"sleep0", direct<sleep_for<deadline_after_nanoseconds>>},
         {"sleepNanos0", direct<sleep_for<deadline_after_nanoseconds>>},
         {"yield", direct<yield>},
         {"yield0", direct<yield>},
     }},
};

JVM_EXPORT(GetNextThreadIdOffset, next_thread_id);
JVM_EXPORT(StartThread, start);
JVM_EXPORT(Yield, yield);
JVM_EXPORT(Interrupt, interrupt);
JVM_EXPORT(HoldsLock, has_lock_of);
JVM_EXPORT(SetThreadPriority, set_priority);
JVM_EXPORT(SetNativeThreadName, set_native_name);
JVM_EXPORT(StopThread, stop);
JVM_EXPORT(SuspendThread, suspend_other);
JVM_EXPORT(ResumeThread, resume);
JVM_EXPORT(GetAllThreads, all_threads);

}  // namespace minispot
