// Events that arise where no agent may run: in a collection, or under the code cache's lock.
#include <mutex>
#include <vector>

#include "base/os_thread.h"
#include "runtime/threads/threads.h"
#include "tooling/jvmti/events.h"
#include "tooling/jvmti/table.h"

namespace minispot::jvmti {
namespace {

struct Deferred {
  std::mutex lock;
  std::vector<std::function<void()>> queue;
  bool has_poster = false;
  Parker poster_wait;
  std::recursive_mutex posting;  // taken in the Native state
};

Deferred& deferred() {
  static Deferred all;
  return all;
}

// It has no java.lang.Thread, so no program and no debugger sees it. The JDK's debugger needs a JNIEnv on it.
[[noreturn]] void keep_posting() {
  JavaThread& thread = attach_current_thread(/*is_daemon=*/true);
  while (true) {
    post_deferred_events(thread);
    const SafeScope safe(thread);
    deferred().poster_wait.park(kNoDeadline);
  }
}

std::vector<std::function<void()>> take_deferred() {
  const std::lock_guard guard(deferred().lock);
  return std::exchange(deferred().queue, {});
}

// Not during the boot, when few of JVMTI's functions work. If the system refuses the thread, the next event asks again.
void wake_poster(Handle<Object> /*thread_object*/ = {}) {
  Deferred& all = deferred();
  const std::lock_guard guard(all.lock);
  if (all.queue.empty() || vm_phase() != Phase::Live) return;
  all.has_poster = all.has_poster || start_os_thread("JVMTI events", keep_posting);
  all.poster_wait.unpark();
}

JVMTI_ROWS(add_deferred_events) { table.watch(wake_poster); }

}  // namespace

void defer(std::function<void()> post) {
  {
    const std::lock_guard guard(deferred().lock);
    deferred().queue.push_back(std::move(post));
  }
  wake_poster();
}

void post_deferred_events(JavaThread& thread) {
  const NativeCallScope in_agent(thread);
  const std::lock_guard guard(deferred().posting);
  for (const std::function<void()>& post : take_deferred()) post();
}

}  // namespace minispot::jvmti
