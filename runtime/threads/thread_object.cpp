#include "runtime/threads/thread_object.h"

#include "runtime/classes/class.h"
#include "runtime/classes/known_classes.h"
#include "runtime/classes/known_fields.h"
#include "runtime/statistics.h"

namespace minispot {
namespace {

void raise_peak_threads(int32_t live) {
  int32_t peak = statistics.peak_threads;
  while (peak < live && !statistics.peak_threads.compare_exchange_weak(peak, live)) continue;
}

}  // namespace

Object* settings_of(const Object* thread_object) {
  if (thread_object == nullptr || known_fields.Thread_holder == kAbsentField) return const_cast<Object*>(thread_object);
  return thread_object->get_ref(known_fields.Thread_holder);
}

ThreadStatus thread_status(const Object* thread_object) {
  const Object* settings = settings_of(thread_object);
  if (settings == nullptr) return ThreadStatus::Runnable;
  return settings->atomic_at<ThreadStatus>(known_fields.ThreadSettings_threadStatus).load();
}

void set_thread_status(const Object* thread_object, ThreadStatus status) {
  const Object* settings = settings_of(thread_object);
  if (settings == nullptr) return;
  settings->atomic_at<ThreadStatus>(known_fields.ThreadSettings_threadStatus).store(status, std::memory_order_release);
}

void set_native_thread(Object* thread_object, JavaThread* thread) {
  if (thread == nullptr) {
    statistics.live_threads--;
  } else {
    statistics.threads_started++;
    raise_peak_threads(++statistics.live_threads);
  }
  thread_object->atomic_at<JavaThread*>(known_fields.Thread_eetop).store(thread);
}

JavaThread* thread_of(const Object* thread_object) {
  return thread_object->atomic_at<JavaThread*>(known_fields.Thread_eetop).load();
}

bool is_virtual_thread(const Object* object) {
  return object != nullptr && object->klass() == known_class(KnownClass::VirtualThread);
}

void forget_scoped_values(JavaThread& thread) {
  if (known_fields.Thread_scopedValueBindings == kAbsentField || thread.running_thread == 0) return;
  thread.scoped_value_cache = 0;
  thread.running_object()->put_ref(known_fields.Thread_scopedValueBindings, nullptr);
}

}  // namespace minispot
