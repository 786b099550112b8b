// A monitor has no data of its own beyond two bits of the status word. Threads that wait for a lock or a notification
// link themselves into one of a fixed number of queues, chosen by the object's identity hash, so there is nothing to
// inflate or deflate. After WebKit's ParkingLot.
//
// A thread queues for a lock only while it is locked, and sets kContended. An exit that finds kContended clears it and
// wakes one thread, which competes afresh. That thread sets kContended again if others are left, so while it is on its
// way no more are woken in vain.
//
// Generated code unlocks with a plain update of the status word's lowest byte, which halves the cost of an uncontended
// lock. It may overwrite a kContended that is set in the same instant. So the thread that sets the bit sleeps only
// briefly at first, and then looks whether it has held.
#include "runtime/threads/monitors.h"

#include <mutex>

#include "runtime/exceptions.h"
#include "runtime/threads/blocking.h"

namespace minispot {
namespace {

// In nanoseconds.
constexpr int64_t kFirstNap = 500'000;
constexpr int64_t kLongestNap = 4'000'000'000;
constexpr int64_t kNapGrowth = 16;

enum class Wish : uint8_t { Notification, Lock, Nothing };

// On the stack of a thread that waits on its `awaited`. It is in a queue unless its wish is Nothing.
struct Waiter {
  JavaThread& thread;
  std::atomic<Wish> wish = Wish::Nothing;
  Waiter* next = nullptr;
  Waiter* previous = nullptr;
};

// Only Running threads take `mutex`, and they reach no safepoint with it.
class WaitQueue {
 public:
  std::mutex mutex;

  void add(Waiter& waiter, Wish wish) {
    waiter.wish = wish;
    waiter.next = nullptr;
    waiter.previous = std::exchange(last_, &waiter);
    (waiter.previous != nullptr ? waiter.previous->next : first_) = &waiter;
  }

  // From here on the waiter may be gone.
  void remove(Waiter& waiter) {
    (waiter.previous != nullptr ? waiter.previous->next : first_) = waiter.next;
    (waiter.next != nullptr ? waiter.next->previous : last_) = waiter.previous;
    waiter.wish = Wish::Nothing;
  }

  Waiter* first(const Object* object, Wish wish) const { return find_from(first_, object, wish); }

  static Waiter* find_from(Waiter* waiter, const Object* object, Wish wish) {
    while (waiter != nullptr && (waiter->thread.awaited != encode(object) || waiter->wish != wish)) {
      waiter = waiter->next;
    }
    return waiter;
  }

 private:
  Waiter* first_ = nullptr;
  Waiter* last_ = nullptr;
};

constexpr size_t kQueueCount = 256;
WaitQueue queues[kQueueCount];

WaitQueue& queue_of(JavaThread& thread, Object* object) { return queues[thread.identity_hash(object) % kQueueCount]; }

bool try_lock(Object* object) {
  if ((object->status().load(std::memory_order_relaxed) & Status::kLocked) != 0) return false;
  return (object->status().fetch_or(Status::kLocked) & Status::kLocked) == 0;
}

// Most locks are held briefly. The pauses double, to leave the owner its cache line.
bool spin_for_lock(Object* object) {
  constexpr int kMostPauses = 64;
  for (int pauses = 1; pauses <= kMostPauses; pauses *= 2) {
    if (try_lock(object)) return true;
    for (int i = 0; i < pauses; i++) __builtin_ia32_pause();
  }
  return false;
}

void unlock(JavaThread& thread, Object* object) {
  if ((object->status().fetch_sub(Status::kLocked) & Status::kContended) == 0) return;
  WaitQueue& queue = queue_of(thread, object);
  std::unique_lock lock(queue.mutex);
  object->status().fetch_and(~Status::kContended);
  Waiter* waiter = queue.first(object, Wish::Lock);
  if (waiter == nullptr) return;
  JavaThread& woken = waiter->thread;
  queue.remove(*waiter);
  lock.unlock();
  woken.monitor_parker.unpark();
}

// One thread's wait on one object, which it follows through collections by `thread.awaited`.
class Wait {
 public:
  Wait(JavaThread& thread, Object* object) : thread_(thread), queue_(queue_of(thread, object)), waiter_{thread} {
    thread.awaited = encode(object);
  }
  Wait(const Wait&) = delete;
  ~Wait() { thread_.awaited = 0; }

  // The caller holds the lock, and gives it up. Returns whether a notification came.
  bool for_notification(Deadline deadline) {
    {
      const std::lock_guard lock(queue_.mutex);
      queue_.add(waiter_, Wish::Notification);
    }
    unlock(thread_, object());
    while (waiter_.wish == Wish::Notification && !is_interrupted(thread_) && monotonic_nanoseconds() < deadline) {
      const SafeScope safe(thread_);
      thread_.monitor_parker.park(deadline);
    }
    const std::lock_guard lock(queue_.mutex);
    if (waiter_.wish != Wish::Notification) return true;
    queue_.remove(waiter_);
    return false;
  }

  void for_lock() {
    const StatusScope status(thread_, ThreadStatus::BlockedOnMonitor);
    sleep_while_queued();
    while (!spin_for_lock(object())) {
      if (queue_if_locked()) watch_contended_bit();
      sleep_while_queued();
    }
    const std::lock_guard lock(queue_.mutex);
    if (queue_.first(object(), Wish::Lock) != nullptr) object()->status().fetch_or(Status::kContended);
  }

 private:
  Object* object() const { return decode(thread_.awaited); }

  // Returns whether this thread has set kContended.
  bool queue_if_locked() {
    const std::lock_guard lock(queue_.mutex);
    uint32_t status = object()->status().load();
    while ((status & Status::kLocked) != 0) {
      if (object()->status().compare_exchange_weak(status, status | Status::kContended)) {
        queue_.add(waiter_, Wish::Lock);
        return (status & Status::kContended) == 0;
      }
    }
    return false;
  }

  void sleep_while_queued() {
    const SafeScope safe(thread_);
    while (waiter_.wish != Wish::Nothing) thread_.monitor_parker.park(kNoDeadline);
  }

  void watch_contended_bit() {
    for (int64_t nap = kFirstNap; waiter_.wish != Wish::Nothing; nap = std::min(nap * kNapGrowth, kLongestNap)) {
      {
        const SafeScope safe(thread_);
        thread_.monitor_parker.park(monotonic_nanoseconds() + nap);
      }
      if (waiter_.wish != Wish::Nothing) leave_queue_if_forgotten();
    }
  }

  void leave_queue_if_forgotten() {
    constexpr uint32_t kWillWake = Status::kLocked | Status::kContended;
    const std::lock_guard lock(queue_.mutex);
    if (waiter_.wish != Wish::Nothing && (object()->status().load() & kWillWake) != kWillWake) queue_.remove(waiter_);
  }

  JavaThread& thread_;
  WaitQueue& queue_;
  Waiter waiter_;
};

void require_ownership(JavaThread& thread, const Object* object) {
  if (holds_lock(thread, object)) return;
  throw_new(thread, KnownClass::IllegalMonitorStateException, "current thread is not owner");
}

// A notified thread is not woken yet, since the caller holds the lock: it now queues for that.
void notify(JavaThread& thread, Object* object, bool all) {
  require_ownership(thread, object);
  const bool was_ever_awaited = (object->status().load() >> Status::kHashShift) != 0;
  if (!was_ever_awaited) return;
  WaitQueue& queue = queue_of(thread, object);
  const std::lock_guard lock(queue.mutex);
  Waiter* waiter = queue.first(object, Wish::Notification);
  while (waiter != nullptr) {
    set_thread_status(waiter->thread.object(), ThreadStatus::BlockedOnMonitor);
    object->status().fetch_or(Status::kContended);
    waiter->wish = Wish::Lock;
    waiter = all ? WaitQueue::find_from(waiter->next, object, Wish::Notification) : nullptr;
  }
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
  if (!spin_for_lock(object.get())) Wait(thread, object.get()).for_lock();
  thread.locks.push({encode(object.get()), 0});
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
  bool was_notified = false;
  if (!is_interrupted(thread)) {
    const bool is_timed = milliseconds != 0;
    const StatusScope status(thread, is_timed ? ThreadStatus::TimedWaiting : ThreadStatus::Waiting);
    Wait wait(thread, object.get());
    was_notified = wait.for_notification(is_timed ? deadline_after_milliseconds(milliseconds) : kNoDeadline);
    wait.for_lock();
  }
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
