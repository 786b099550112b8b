// The life of Java threads, and the list of them.
#pragma once

#include <cstdint>
#include <vector>

#include "base/function_ref.h"
#include "runtime/threads/java_thread.h"
#include "runtime/threads/thread_object.h"

namespace minispot {

// Every thread's `jni_env` gets this table. Before the first thread attaches.
void set_jni_functions(const void* table);

// Makes the calling OS thread a Running Java thread, as yet without a java.lang.Thread. After `initialize_heap`.
JavaThread& attach_current_thread(bool is_daemon);
// Allocates the java.lang.Thread of an attached thread, makes it current, runs its constructor (group, name), and
// makes it runnable. `name` may be null. The caller adds it to its group, if that is due.
void create_thread_object(JavaThread& thread, Handle<Object> group, Handle<Object> name);
// Ends the current, Running thread: hands a pending exception to its handler, runs Thread.exit, releases its locks,
// wakes those that join it, and deletes `thread`.
void detach_current_thread(JavaThread& thread);

// Thread.start0. The new thread runs `body`, or Thread.run if that is null, and then detaches.
// Throws IllegalThreadStateException or OutOfMemoryError.
using ThreadBody = void (*)(JavaThread& thread);
void start_thread(JavaThread& thread, Handle<Object> thread_object, ThreadBody body = nullptr);

// Returns when all other threads are daemons.
void wait_for_non_daemon_threads(JavaThread& thread);

// Visits the attached threads, oldest first; none of them is deleted meanwhile. Unless the world is stopped, `action`
// must not reach a safepoint.
void for_each_thread(FunctionRef<void(JavaThread&)> action);
// So far. While this stays the same, no JavaThread that was on the list is deleted.
uint64_t threads_removed();
// The java.lang.Thread of each that is alive.
std::vector<Handle<Object>> live_thread_objects(HandleScope& scope);
}  // namespace minispot
