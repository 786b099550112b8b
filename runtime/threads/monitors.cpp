#include "runtime/threads/monitors.h"

#include "runtime/continuations/suspended_monitors.h"
#include "runtime/exceptions.h"
#include "runtime/observers.h"
#include "runtime/threads/blocking.h"
#include "runtime/threads/wait_queues.h"

namespace minispot {
namespace {

// In nanoseconds.
constexpr int64_t kFirstNap = 500'000;
constexpr int64_t kLongestNap = 4'000'000'000;
constexpr int64_t kNapGrowth = 16;

// One thread's wait on one object, which it follows through collections by `thread.awaited`. It keeps its OS thread.
class Wait {
 public:
  Wait(JavaThread& thread, Object* object) : thread_(thread), waiter_(thread, await(thread, object)) {}
  Wait(const Wait&) = delete;
  ~Wait() { thread_.awaited = 0; }

  // The caller holds the lock, and gives it up. Returns whether a notification came.
  bool for_notification(Deadline deadline) {
    waiter_.queue_for_notification();
    unlock(thread_, waiter_.object());
    while (waiter_.wish() == Wish::Notification && !is_interrupted(thread_) && monotonic_nanoseconds() < deadline) {
      const SafeScope safe(thread_);
      thread_.monitor_parker.park(deadline);
    }
    return !waiter_.give_up_on_notification();
  }

  void for_lock() {
    const StatusScope status(thread_, ThreadStatus::BlockedOnMonitor);
    sleep_while_queued();
    while (!spin_for_lock(waiter_.object())) {
      if (waiter_.queue_if_locked() == Waiter::Queued::AndSetContended) watch_contended_bit();
      sleep_while_queued();
    }
    waiter_.pass_contention_on();
  }

 private:
  static Handle<Object> await(JavaThread& thread, const Object* object) {
    thread.awaited = encode(object);
    return Handle<Object>(&thread.awaited);
  }

  void sleep_while_queued() {
    const SafeScope safe(thread_);
    while (waiter_.wish() != Wish::Nothing) thread_.monitor_parker.park(kNoDeadline);
  }

  // Sleeps only briefly at first.
  void watch_contended_bit() {
    for (int64_t nap = kFirstNap; waiter_.wish() != Wish::Nothing; nap = std::min(nap * kNapGrowth, kLongestNap)) {
      {
        const SafeScope safe(thread_);
        thread_.monitor_parker.park(monotonic_nanoseconds() + nap);
      }
      if (waiter_.wish() != Wish::Nothing) waiter_.leave_queue_if_forgotten();
    }
  }

  JavaThread& thread_;
  Waiter waiter_;
};

// The frame lists the monitor already, so an observer has to see that the thread only waits for it.
void report_contention(JavaThread& thread, Handle<Object> object) {
  if (!observers.monitor_contended) return;
  thread.awaited = encode(object.get());
  observers.monitor_contended(thread, object);
  thread.awaited = 0;
}

void enter_contended_monitor(JavaThread& thread, Handle<Object> object) {
  if (!spin_for_lock(object.get())) Wait(thread, object.get()).for_lock();
  thread.locks.push({encode(object.get()), 0});
  observers.contended_monitor_entered(thread, object);
}

void require_ownership(JavaThread& thread, const Object* object) {
  if (holds_lock(thread, object)) return;
  throw_new(thread, KnownClass::IllegalMonitorStateException, "current thread is not owner");
}

void notify(JavaThread& thread, Object* object, bool all) {
  require_ownership(thread, object);
  notify_waiters(thread, object, all);
}

}  // namespace

bool holds_lock(const JavaThread& thread, const Object* object) { return thread.locks.newest_entry(object) != nullptr; }

bool try_monitor_enter(JavaThread& thread, Object* object) {
  const bool is_first = try_lock(object);
  if (!is_first && !holds_lock(thread, object)) return false;
  thread.locks.push({encode(object), is_first ? 0U : 1U});
  return true;
}

void monitor_enter(JavaThread& thread, Handle<Object> object) {
  if (try_monitor_enter(thread, object.get())) return;
  report_contention(thread, object);
  enter_contended_monitor(thread, object);
}

void monitor_enter_or_suspend(JavaThread& thread, Handle<Object> object) {
  if (try_monitor_enter(thread, object.get())) return;
  report_contention(thread, object);
  // A thread that is resumed with the lock has no frames yet in which an observer could run.
  if (observers.contended_monitor_entered || !enter_off_carrier(thread, object))
    enter_contended_monitor(thread, object);
}

bool try_monitor_exit(JavaThread& thread, Object* object) {
  LockEntry* entry = thread.locks.newest_entry(object);
  if (entry == nullptr) return false;
  if (entry->is_recursive == 0) unlock(thread, object);
  thread.locks.remove(entry);
  return true;
}

void monitor_exit(JavaThread& thread, Object* object) {
  if (!try_monitor_exit(thread, object)) require_ownership(thread, object);
}

// The object's entries stay on the lock stack meanwhile, so the depth and the order of locks need no restoring.
void monitor_wait(JavaThread& thread, Handle<Object> object, int64_t milliseconds) {
  if (milliseconds < 0) throw_new(thread, KnownClass::IllegalArgumentException, "timeout value is negative");
  require_ownership(thread, object.get());
  observers.wait_begins(thread, object, milliseconds);
  bool was_notified = false;
  if (!is_interrupted(thread)) {
    if (wait_off_carrier(thread, object, milliseconds)) return;
    const bool is_timed = milliseconds != 0;
    const StatusScope status(thread, is_timed ? ThreadStatus::TimedWaiting : ThreadStatus::Waiting);
    Wait wait(thread, object.get());
    was_notified = wait.for_notification(is_timed ? deadline_after_milliseconds(milliseconds) : kNoDeadline);
    wait.for_lock();
  }
  observers.wait_ended(thread, object, !was_notified && !is_interrupted(thread));
  // A notification must not be lost, so it wins over an interrupt, which stays pending.
  if (!was_notified && take_interrupt(thread)) throw_new(thread, KnownClass::InterruptedException);
}

void monitor_notify(JavaThread& thread, Object* object) { notify(thread, object, /*all=*/false); }
void monitor_notify_all(JavaThread& thread, Object* object) { notify(thread, object, /*all=*/true); }

MonitorScope::MonitorScope(JavaThread& thread, Handle<Object> object) : thread_(thread), object_(object) {
  if (object_) monitor_enter(thread_, object_);
}

// JNI code may have released the lock already, which leaves nothing to do.
MonitorScope::~MonitorScope() {
  if (object_) std::ignore = try_monitor_exit(thread_, object_.get());
}

}  // namespace minispot
