// Thread.stop, suspend and resume, and faults in mapped files. A thread serves a request itself, at its next method
// entry or loop back edge: its poll word sends it to the slow path until then.
#pragma once

#include "runtime/threads/java_thread.h"

namespace minispot {

// Each does nothing to a thread that is not alive. Stopping also resumes it.
void request_stop(Handle<Object> thread_object, Handle<Object> throwable);
void request_suspension(Handle<Object> thread_object, bool is_suspended);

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
