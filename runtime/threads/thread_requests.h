// Thread.stop, suspend and resume, and faults in mapped files. A thread serves a request itself: its poll word, which
// is then kPollRequested, sends it to the slow path. It throws at its next method entry or loop back edge. It is
// suspended wherever it could be stopped for a safepoint, so also as it comes back from native code or from a wait.
#pragma once

#include "runtime/threads/java_thread.h"

namespace minispot {

// Each does nothing to a thread that is not alive.
void request_stop(Handle<Object> thread_object, Handle<Object> throwable);
void request_suspension(Handle<Object> thread_object, bool is_suspended);

// For a thread that is stopped, or is the current one. `await_suspensions` follows.
void set_suspended(JavaThread& thread, bool is_suspended);
// Returns once the stacks of the other suspended threads have come to rest, and the caller is not suspended itself.
void await_suspensions(JavaThread& thread);

// While one lives, its thread goes on though it is suspended: it has, or waits for, something that others need.
class SuspensionBar {
 public:
  explicit SuspensionBar(JavaThread* thread) : thread_(thread) { raise(thread); }
  SuspensionBar(const SuspensionBar&) = delete;
  ~SuspensionBar() { lower(thread_); }

  // Null stands for a thread that is no Java thread.
  static void raise(JavaThread* thread) {
    if (thread != nullptr) thread->suspension_bars++;
  }
  static void lower(JavaThread* thread) {
    if (thread != nullptr) thread->suspension_bars--;
  }

 private:
  JavaThread* thread_;
};

// For a signal handler: the thread has skipped an access to a mapped file that failed, and is to throw InternalError.
void request_fault_report(JavaThread& thread);

// What the thread's poll word holds between safepoints.
uintptr_t resting_poll_word(const JavaThread& thread);
// Returns once the thread is not suspended. The rest of this file is for the current thread.
void wait_while_suspended(JavaThread& thread);
// After a poll; it may throw. A compiled frame cannot throw at a back edge, so it is deoptimized instead, and the
// interpreter soon polls again.
void serve_requests(JavaThread& thread);

}  // namespace minispot
