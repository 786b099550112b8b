#include "runtime/continuations/suspended_monitors.h"

#include <linux/membarrier.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <memory>

#include "runtime/code/stack_walk.h"
#include "runtime/code/stub_table.h"
#include "runtime/continuations/continuations.h"
#include "runtime/continuations/stack_chunk.h"
#include "runtime/continuations/virtual_threads.h"
#include "runtime/exceptions.h"
#include "runtime/observers.h"
#include "runtime/threads/blocking.h"
#include "runtime/threads/safepoint.h"
#include "runtime/threads/wait_queues.h"

namespace minispot {

struct MonitorWait {
  using GlobalHandle = std::unique_ptr<Ref, decltype([](Ref* slot) { delete_global_handle(slot); })>;

  MonitorWait(JavaThread& carrier, const Object* awaited, bool is_in_wait)
      : object(new_global_handle(awaited)),
        thread(new_global_handle(carrier.running_object())),
        waiter(carrier, Handle<Object>(object.get()), Handle<Object>(thread.get())),
        is_of_wait(is_in_wait) {}

  GlobalHandle object;
  GlobalHandle thread;
  Waiter waiter;
  bool is_of_wait;  // rather than of monitorenter
  bool was_notified = true;
};

namespace {

bool may_leave_carrier(const JavaThread& thread) {
  const ContinuationEntry* entry = thread.continuation;
  return entry != nullptr && entry->carries_locks && entry->pins == 0 && thread.running_thread != thread.thread_object;
}

// Null if the thread has to keep its carrier after all. Waiting there needs no memory.
std::unique_ptr<MonitorWait> prepare(JavaThread& thread, Freezer& freezer, Handle<Object> object, bool is_of_wait) {
  if (!freezer.can_freeze()) return nullptr;
  try {
    freezer.make_room();
    return std::make_unique<MonitorWait>(thread, object.get(), is_of_wait);
  } catch (const JavaException&) {
    take_pending_exception(thread);
    return nullptr;
  }
}

void suspend_for(JavaThread& thread, Freezer& freezer, std::unique_ptr<MonitorWait> wait) {
  set_monitor_wait(chunk_of(decode(thread.continuation->continuation)), wait.release());
  suspend(thread, freezer);
}

// A sandbox may forbid the system call.
bool has_membarrier() {
  static const bool is_registered = syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0) == 0;
  return is_registered;
}

// Returns once every other thread has completed the instruction that it was in.
void let_other_threads_step() {
  if (!has_membarrier()) return stop_the_world([] {});
  GUARANTEE(syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0) == 0);
}

// False if the waiter is queued, and sure to be woken. A suspended thread cannot look later whether kContended has
// held (wait_queues.h), so it waits here for an unlock that may be overwriting it.
bool lock_or_queue(Waiter& waiter) {
  while (!try_lock(waiter.object())) {
    const Waiter::Queued queued = waiter.queue_if_locked();
    if (queued == Waiter::Queued::AndSetContended) {
      let_other_threads_step();
      waiter.leave_queue_if_forgotten();
    }
    if (waiter.wish() == Wish::Lock) return false;
  }
  waiter.pass_contention_on();
  return true;
}

void leave_queue(MonitorWait& wait) {
  if (wait.waiter.leave_queue() == Wish::Notification) wait.was_notified = false;
}

}  // namespace

bool enter_off_carrier(JavaThread& thread, Handle<Object> object) {
  if (!may_leave_carrier(thread)) return false;
  if (!spin_for_lock(object.get())) {
    while (!has_membarrier() && thread.continuation->gap != 0) thaw_frames(*thread.continuation);
    const bool saves_registers = Frame::newest(thread).exit_kind() == ExitKind::SavedRegisters;
    Freezer freezer(thread, address_of(saves_registers ? Stub::EndPreservingRuntimeCall : Stub::EndRuntimeCall));
    std::unique_ptr<MonitorWait> wait = prepare(thread, freezer, object, /*is_of_wait=*/false);
    if (wait == nullptr) return false;
    if (!lock_or_queue(wait->waiter)) {
      mark_as_blocking(thread.running_object());
      suspend_for(thread, freezer, std::move(wait));
      return true;
    }
  }
  thread.locks.push({encode(object.get()), 0});
  return true;
}

bool wait_off_carrier(JavaThread& thread, Handle<Object> object, int64_t milliseconds) {
  if (!may_leave_carrier(thread)) return false;
  Freezer freezer(thread, address_of(Stub::EndWait));
  std::unique_ptr<MonitorWait> wait = prepare(thread, freezer, object, /*is_of_wait=*/true);
  if (wait == nullptr) return false;
  mark_as_waiting(thread.running_object(), milliseconds);
  wait->waiter.queue_for_notification();
  unlock(thread, object.get());
  suspend_for(thread, freezer, std::move(wait));
  return true;
}

void let_contenders_pass(JavaThread& thread, MonitorWait& wait) {
  leave_queue(wait);
  wake_contender(thread, wait.waiter.object());
}

bool lock_awaited_monitor(JavaThread& thread, MonitorWait& wait) {
  leave_queue(wait);
  if (lock_or_queue(wait.waiter)) return true;
  mark_as_blocking(thread.running_object());
  return false;
}

// The entries of a lock that Object.wait gave up have stayed among the thread's.
uint64_t end_monitor_wait(JavaThread& thread, Object* chunk) {
  const std::unique_ptr<MonitorWait> wait(monitor_wait_of(chunk));
  set_monitor_wait(chunk, nullptr);
  if (wait->is_of_wait) return wait->was_notified ? 1 : 0;
  thread.locks.push({*wait->object, 0});
  return *wait->object;
}

// Mounting has copied the interrupt to the carrier, and Object.wait clears the virtual thread's own.
void finish_wait_off_carrier(JavaThread& thread, int32_t was_notified) {
  if (observers.wait_ended) {
    HandleScope scope(thread);
    const Handle<Object> receiver = scope.keep(JavaFrames(thread).reference_local(0));
    observers.wait_ended(thread, receiver, was_notified == 0 && !is_interrupted(thread));
  }
  if (was_notified == 0 && take_interrupt(thread)) throw_new(thread, KnownClass::InterruptedException);
}

Object* awaited_object(const MonitorWait& wait) { return wait.waiter.object(); }

}  // namespace minispot
