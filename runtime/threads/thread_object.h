// The fields of a java.lang.Thread that the VM keeps or reads.
#pragma once

#include "runtime/threads/java_thread.h"

namespace minispot {

// The object that has the fields `known_fields.ThreadSettings_…`: the thread itself, or its `holder` in a release that
// has one. That is null in a virtual thread, and until the constructor has run.
Object* settings_of(const Object* thread_object);

// A null thread is runnable.
ThreadStatus thread_status(const Object* thread_object);
void set_thread_status(const Object* thread_object, ThreadStatus status);

// Makes it alive, or with null no longer so.
void set_native_thread(Object* thread_object, JavaThread* thread);
// Null if it has not started, has ended or is virtual. The result is good until the caller's next safepoint.
JavaThread* thread_of(const Object* thread_object);

bool is_virtual_thread(const Object* object);

// After an error that may keep the library from undoing a binding. It then finds them again on the stack.
void forget_scoped_values(JavaThread& thread);

}  // namespace minispot
