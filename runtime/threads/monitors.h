// Java's monitors. The object's status word says whether it is locked, and the owner's lock stack says by whom and how
// often. Locks may be released in any order. No object here may be null.
#pragma once

#include <cstdint>

#include "runtime/threads/java_thread.h"

namespace minispot {

// May wait, and so collect. Never throws.
void monitor_enter(JavaThread& thread, Handle<Object> object);
// For a runtime function that has nothing left to do but return the object. A virtual thread may leave its carrier in
// place of waiting, as `suspend` in continuations/continuations.h describes.
void monitor_enter_or_suspend(JavaThread& thread, Handle<Object> object);
// Never waits or collects. False if another thread holds the lock.
[[nodiscard]] bool try_monitor_enter(JavaThread& thread, Object* object);
// Never collects or throws. False, with nothing done, if the thread does not hold the lock.
[[nodiscard]] bool try_monitor_exit(JavaThread& thread, Object* object);
// Throws IllegalMonitorStateException if the thread does not hold the lock, and collects only then.
void monitor_exit(JavaThread& thread, Object* object);
bool holds_lock(const JavaThread& thread, const Object* object);

// Object.wait, notify and notifyAll, with all their exceptions. 0 milliseconds means no timeout.
// `monitor_wait` is the native method itself, and may suspend a virtual thread too.
void monitor_wait(JavaThread& thread, Handle<Object> object, int64_t milliseconds);
void monitor_notify(JavaThread& thread, Object* object);
void monitor_notify_all(JavaThread& thread, Object* object);

// A `synchronized` block in C++. With a null handle it does nothing.
class MonitorScope {
 public:
  MonitorScope(JavaThread& thread, Handle<Object> object);
  MonitorScope(const MonitorScope&) = delete;
  ~MonitorScope();

 private:
  JavaThread& thread_;
  Handle<Object> object_;
};

}  // namespace minispot
