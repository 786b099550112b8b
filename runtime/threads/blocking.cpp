#include "runtime/threads/blocking.h"

#include <sched.h>

#include "runtime/classes/class.h"
#include "runtime/classes/known_fields.h"
#include "runtime/exceptions.h"
#include "runtime/threads/holding_off.h"

namespace minispot {
namespace {

std::atomic_ref<uint8_t> interrupt_flag(const JavaThread& thread) {
  return thread.object()->atomic_at<uint8_t>(known_fields.Thread_interrupted);
}

Deadline deadline_of_park(bool is_absolute, int64_t time) {
  if (!is_absolute) return time == 0 ? kNoDeadline : deadline_after_nanoseconds(time);
  return deadline_after_milliseconds(std::max<int64_t>(time - milliseconds_since_epoch(), 0));
}

void wait_for_permit(JavaThread& thread, bool is_absolute, int64_t time) {
  if (thread.unsafe_parker.try_take() || is_interrupted(thread)) return;
  if (time < 0 || (is_absolute && time == 0)) return;
  const StatusScope status(thread, time == 0 ? ThreadStatus::Parked : ThreadStatus::TimedParked);
  const SafeScope safe(thread);
  thread.unsafe_parker.park(deadline_of_park(is_absolute, time));
}

// Other threads may then take the lock past this one, so they lose nothing if it is late.
bool waits_for_unfair_lock(const JavaThread& thread) {
  const Object* blocker =
      thread.object() != nullptr ? thread.object()->get_ref(known_fields.Thread_parkBlocker) : nullptr;
  return blocker != nullptr && blocker->klass()->name == "java/util/concurrent/locks/ReentrantLock$NonfairSync";
}

}  // namespace

void sleep_thread(JavaThread& thread, Deadline deadline) {
  {
    const StatusScope status(thread, ThreadStatus::Sleeping);
    if (monotonic_nanoseconds() >= deadline) sched_yield();
    while (!is_interrupted(thread) && monotonic_nanoseconds() < deadline) {
      const SafeScope safe(thread);
      thread.monitor_parker.park(deadline);
    }
  }
  if (take_interrupt(thread)) throw_new(thread, KnownClass::InterruptedException, "sleep interrupted");
}

void park_thread(JavaThread& thread, bool is_absolute, int64_t time) {
  // A pass through the library's queue takes some microseconds.
  static thread_local HoldingOff holding_off(/*at_once_nanoseconds=*/8000);
  const bool competes = time == 0 && waits_for_unfair_lock(thread);
  if (competes) holding_off.before_waiting();
  wait_for_permit(thread, is_absolute, time);
  if (competes) holding_off.after_waiting();
}

void unpark_thread(const Object* thread_object) {
  if (JavaThread* thread = thread_of(thread_object)) thread->unsafe_parker.unpark();
}

void interrupt_thread(const Object* thread_object) {
  JavaThread* thread = thread_of(thread_object);
  if (thread == nullptr) return;
  thread->monitor_parker.unpark();
  thread->unsafe_parker.unpark();
}

bool is_interrupted(const JavaThread& thread) { return thread.object() != nullptr && interrupt_flag(thread) != 0; }

bool take_interrupt(JavaThread& thread) { return is_interrupted(thread) && interrupt_flag(thread).exchange(0) != 0; }

StatusScope::StatusScope(JavaThread& thread, ThreadStatus status)
    : thread_(thread),
      totals_(status == ThreadStatus::BlockedOnMonitor ? thread.blocked_totals : thread.waited_totals),
      previous_(thread_status(thread.object())) {
  totals_.begin();
  set_thread_status(thread.object(), status);
}

StatusScope::~StatusScope() {
  set_thread_status(thread_.object(), previous_);
  totals_.end();
}

}  // namespace minispot
