// The lock in an object's status word, and the threads that wait for it or for a notification.
//
// A monitor has no data of its own beyond two bits. Waiters link themselves into a table, by the object's identity
// hash, so there is nothing to inflate or deflate. After WebKit's ParkingLot.
//
// A thread queues for a lock only while it is locked, and sets kContended. An exit that finds kContended clears it and
// wakes a waiter, which competes afresh. That one sets kContended again if others are left, so while it is on its way
// no more are woken in vain.
//
// Generated code unlocks with a plain update of the status word's lowest byte, which halves the cost of an uncontended
// lock. It may overwrite a kContended that is set in the same instant. So the thread that sets the bit has to look
// later whether it has held.
//
// Only Running threads call any of this, and it reaches no safepoint.
#pragma once

#include "runtime/threads/java_thread.h"

namespace minispot {

bool try_lock(Object* object);
// Tries for some microseconds.
bool spin_for_lock(Object* object);
void unlock(JavaThread& thread, Object* object);
// As an unlock would. That is always safe: the thread queues again if it finds the object locked.
void wake_contender(JavaThread& thread, Object* object);
// A notified thread is not woken yet, since the caller holds the lock: it now queues for that.
void notify_waiters(JavaThread& thread, Object* object, bool all);

enum class Wish : uint8_t { Notification, Lock, Nothing };

// One thread's wait on one object. It is in a queue unless its wish is Nothing.
class Waiter {
 public:
  // Of `thread`, which sleeps on its `monitor_parker`; or else of a virtual thread that leaves its carrier meanwhile.
  // The two handles last as long as the waiter.
  Waiter(JavaThread& thread, Handle<Object> object, Handle<Object> suspended_thread = {});
  Waiter(const Waiter&) = delete;

  Object* object() const { return object_.get(); }
  Wish wish() const { return wish_; }

  // The caller holds the lock.
  void queue_for_notification();
  enum class Queued : uint8_t { No, Yes, AndSetContended };
  Queued queue_if_locked();
  // Returns the wish that it still had.
  Wish leave_queue();
  // Returns false, and stays, if it has been notified.
  bool give_up_on_notification();
  void leave_queue_if_forgotten();
  // Once it has the lock.
  void pass_contention_on();

 private:
  friend class WaitQueue;

  Handle<Object> object_;
  Handle<Object> suspended_thread_;
  JavaThread* sleeping_thread_;
  int32_t hash_;
  std::atomic<Wish> wish_ = Wish::Nothing;
  Waiter* next_ = nullptr;
  Waiter* previous_ = nullptr;
};

}  // namespace minispot
