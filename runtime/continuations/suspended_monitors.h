// A virtual thread that has to wait for a monitor leaves its carrier, with its frames and its locks.
//
// It is suspended inside the runtime call that would have blocked. When it is mounted again, the lock is tried before
// any frame is thawed; if that fails, it stays suspended. Otherwise a stub ends the call, as if it had returned.
#pragma once

#include <cstdint>

#include "runtime/threads/java_thread.h"

namespace minispot {

struct MonitorWait;

// These two give false, and have done nothing, if the thread is no such virtual thread or is pinned. They may collect.
// The first may also get the lock at once. For the second the thread holds it.
bool enter_off_carrier(JavaThread& thread, Handle<Object> object);
bool wait_off_carrier(JavaThread& thread, Handle<Object> object, int64_t milliseconds);

// Before a delay in mounting: the thread may have been woken as the next to take the lock.
void let_contenders_pass(JavaThread& thread, MonitorWait& wait);
// On mounting. False if the thread is queued again. May collect.
bool lock_awaited_monitor(JavaThread& thread, MonitorWait& wait);
// Then, with its other locks back. Returns the result for the stub: of Object.wait whether a notification came, and
// else the object.
uint64_t end_monitor_wait(JavaThread& thread, Object* chunk);
// The rest of Object.wait, with its frame thawed. Throws InterruptedException.
void finish_wait_off_carrier(JavaThread& thread, int32_t was_notified);

Object* awaited_object(const MonitorWait& wait);

}  // namespace minispot
