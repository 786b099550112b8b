// Keeps JavaThread::watched and the interpreter's dispatch table in step with what the agents want.
#pragma once

#include "runtime/threads/java_thread.h"

namespace minispot::jvmti {

// Before the first thread is watched or suspended.
void install_debugger();

// The Thread that the debugger takes this one for: the owner of its newest frames, or the one that it is about to
// mount.
Object* identity_of(const JavaThread& runner);

// After a change that may concern any thread. It stops the world.
void update_watching();
// For a thread that needs to be watched for no more than before, or has just switched its stack. No safepoint.
void update_own_watching(JavaThread& thread);

}  // namespace minispot::jvmti
