// Sleeping, parking and interrupting, as Thread and Unsafe define them.
#pragma once

#include <cstdint>

#include "runtime/threads/clock.h"
#include "runtime/threads/java_thread.h"
#include "runtime/threads/thread_object.h"

namespace minispot {

// Throws InterruptedException.
void sleep_thread(JavaThread& thread, Deadline deadline);
// `time` is milliseconds since the epoch if `is_absolute`; otherwise nanoseconds from now, where 0 means no timeout.
void park_thread(JavaThread& thread, bool is_absolute, int64_t time);
// These two do nothing to a thread that is not alive, and never collect.
void unpark_thread(const Object* thread_object);
// Wakes the thread; Thread.interrupt has already set `interrupted`.
void interrupt_thread(const Object* thread_object);

bool is_interrupted(const JavaThread& thread);
// Clears the flag, and returns what it was.
bool take_interrupt(JavaThread& thread);

// Shows a status in Thread.getState for a scope, and then the one from before. The time counts as a wait.
class StatusScope {
 public:
  StatusScope(JavaThread& thread, ThreadStatus status);
  StatusScope(const StatusScope&) = delete;
  ~StatusScope();

 private:
  JavaThread& thread_;
  WaitTotals& totals_;
  ThreadStatus previous_ = ThreadStatus::Runnable;
};

}  // namespace minispot
