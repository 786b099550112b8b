// The VM's half of java.lang.VirtualThread in a release where it suspends for monitors (JEP 491).
//
// The VM suspends such a thread itself, and leaves a state in it that tells the library why. When the monitor is free,
// it hands the thread to one of the library's, which schedules it.
#pragma once

#include <cstdint>

#include "runtime/threads/java_thread.h"

namespace minispot {

// False in a release where a monitor belongs to the carrier.
bool virtual_threads_own_monitors();

// Just before it is suspended.
void mark_as_blocking(Object* virtual_thread);
// 0 milliseconds means no timeout.
void mark_as_waiting(Object* virtual_thread, int64_t milliseconds);

// These two reach no safepoint.
void notify_virtual_thread(Object* virtual_thread);
void unblock_virtual_thread(Object* virtual_thread);
// Waits until there are any, and returns the first. They are chained through `next`.
Object* take_unblocked_virtual_threads(JavaThread& thread);

// Of one that is not mounted.
ThreadStatus status_of_virtual_thread(const Object* virtual_thread);

}  // namespace minispot
