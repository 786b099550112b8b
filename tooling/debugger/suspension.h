// Whether a java.lang.Thread is suspended. A virtual one holds up its carrier while it is mounted, or about to be.
#pragma once

#include "runtime/threads/java_thread.h"

namespace minispot::jvmti {

bool is_suspended(const Object* thread_object);
// Suspends or resumes a thread, which is stopped or is the current one, as befits the Thread that it now stands for.
void apply_suspension(JavaThread& runner);

}  // namespace minispot::jvmti
