#include "runtime/threads/deadlocks.h"

#include <algorithm>
#include <unordered_set>

#include "runtime/classes/class.h"
#include "runtime/classes/known_fields.h"
#include "runtime/classes/loader.h"
#include "runtime/memory/collection.h"
#include "runtime/threads/monitors.h"
#include "runtime/threads/threads.h"

namespace minispot {
namespace {

bool is_parked(const JavaThread& thread) {
  const ThreadStatus status = thread_status(thread.object());
  return status == ThreadStatus::Parked || status == ThreadStatus::TimedParked;
}

// Null unless it is a lock of java.util.concurrent that a thread owns.
const Object* exclusive_owner(const Object* object) {
  Class* synchronizer = boot_loader().classes.find("java/util/concurrent/locks/AbstractOwnableSynchronizer");
  if (synchronizer == nullptr || !is_instance_of(object, *synchronizer)) return nullptr;
  return object->get_ref(find_field_offset(*synchronizer, "exclusiveOwnerThread"));
}

JavaThread* synchronizer_owner(const Object* blocker) {
  const Object* owner = exclusive_owner(blocker);
  return owner == nullptr ? nullptr : thread_of(owner);
}

JavaThread* next_in_chain(const JavaThread& thread, bool monitors_only) {
  const bool is_entering_monitor = thread_status(thread.object()) == ThreadStatus::BlockedOnMonitor;
  return is_entering_monitor || (is_parked(thread) && !monitors_only) ? blocker_owner(thread) : nullptr;
}

}  // namespace

// A thread in Object.wait keeps its entries for the lock that it gave up.
JavaThread* monitor_owner(const Object* object) {
  JavaThread* owner = nullptr;
  for_each_thread([&](JavaThread& thread) {
    if (holds_lock(thread, object) && thread.awaited != encode(object)) owner = &thread;
  });
  return owner;
}

Object* blocker_of(const JavaThread& thread) {
  return is_parked(thread) ? thread.object()->get_ref(known_fields.Thread_parkBlocker) : decode(thread.awaited);
}

JavaThread* blocker_owner(const JavaThread& thread) {
  const Object* blocker = blocker_of(thread);
  if (blocker == nullptr) return nullptr;
  return is_parked(thread) ? synchronizer_owner(blocker) : monitor_owner(blocker);
}

void for_each_owned_synchronizer(FunctionRef<void(const Object* synchronizer, const Object* owner)> visit) {
  for_each_heap_object([&](const Object* object) {
    if (const Object* owner = exclusive_owner(object)) visit(object, owner);
  });
}

std::vector<Deadlock> find_deadlocks(bool monitors_only) {
  std::vector<Deadlock> deadlocks;
  std::unordered_set<const JavaThread*> seen;
  for_each_thread([&](JavaThread& first) {
    std::vector<JavaThread*> chain;
    JavaThread* thread = &first;
    for (; thread != nullptr && seen.insert(thread).second; thread = next_in_chain(*thread, monitors_only)) {
      chain.push_back(thread);
    }
    const auto cycle_start = std::find(chain.begin(), chain.end(), thread);
    if (cycle_start != chain.end()) deadlocks.emplace_back(cycle_start, chain.end());
  });
  return deadlocks;
}

}  // namespace minispot
