// Events that arise where no agent may run: in a collection, or under the code cache's lock.
#pragma once

#include <functional>

namespace minispot {

class JavaThread;

namespace jvmti {

// On any thread, with no safepoint. A thread of the VM's soon runs `post`, in the Native state. They keep their order.
void defer(std::function<void()> post);
// Returns once all that have been deferred are posted.
void post_deferred_events(JavaThread& thread);

}  // namespace jvmti
}  // namespace minispot
