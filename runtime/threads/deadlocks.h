// Who owns what a thread waits for. These need the world stopped.
#pragma once

#include <vector>

#include "runtime/threads/java_thread.h"

namespace minispot {

// Null if the object's monitor is free.
JavaThread* monitor_owner(const Object* object);
// The monitor that the thread waits to enter or to be notified on, or the blocker that it is parked for; or null.
Object* blocker_of(const JavaThread& thread);
// The thread that holds that monitor, or that owns that lock of java.util.concurrent; or null.
JavaThread* blocker_owner(const JavaThread& thread);
// Every lock of java.util.concurrent that has an exclusive owner, with that java.lang.Thread. It reads the whole heap.
void for_each_owned_synchronizer(FunctionRef<void(const Object* synchronizer, const Object* owner)> visit);

// Each thread of a cycle waits for the next, and the last for the first.
using Deadlock = std::vector<JavaThread*>;
std::vector<Deadlock> find_deadlocks(bool monitors_only);

}  // namespace minispot
