#include "runtime/continuations/virtual_threads.h"

#include <mutex>

#include "runtime/classes/known_fields.h"
#include "runtime/threads/futex.h"

namespace minispot {
namespace {

// Some values of VirtualThread.state.
enum class State : int32_t {
  New = 0,
  Parked = 4,
  TimedParked = 7,
  Blocking = 12,
  Blocked = 13,
  Waiting = 15,
  InWait = 16,
  TimedWaiting = 17,
  InTimedWait = 18,
  Terminated = 99,
};
// Is added to a state while the library walks the thread's stack.
constexpr int32_t kBeingWalked = 1 << 8;

std::atomic_ref<State> state_of(const Object* virtual_thread) {
  return virtual_thread->atomic_at<State>(known_fields.VirtualThread_state);
}

struct Unblocked {
  std::mutex mutex;
  Ref* first = nullptr;  // a global handle, made by the thread that takes them
  std::atomic<int32_t> is_taker_asleep = 0;
};
constinit Unblocked unblocked;

Ref& first_unblocked() {
  if (unblocked.first == nullptr) unblocked.first = new_global_handle(nullptr);
  return *unblocked.first;
}

}  // namespace

bool virtual_threads_own_monitors() { return known_fields.VirtualThread_onWaitingList != kAbsentField; }

void mark_as_blocking(Object* virtual_thread) { state_of(virtual_thread) = State::Blocking; }

void mark_as_waiting(Object* virtual_thread, int64_t milliseconds) {
  virtual_thread->atomic_at<bool>(known_fields.VirtualThread_notified) = false;
  virtual_thread->put(known_fields.VirtualThread_timeout, milliseconds);
  state_of(virtual_thread) = milliseconds != 0 ? State::TimedWaiting : State::Waiting;
}

// In any other state, the library looks at `notified` when it leaves that.
void notify_virtual_thread(Object* virtual_thread) {
  virtual_thread->atomic_at<bool>(known_fields.VirtualThread_notified) = true;
  State state = state_of(virtual_thread);
  if (state == State::InWait || state == State::InTimedWait) {
    state_of(virtual_thread).compare_exchange_strong(state, State::Blocked);
  }
}

void unblock_virtual_thread(Object* virtual_thread) {
  if (virtual_thread->atomic_at<bool>(known_fields.VirtualThread_onWaitingList).exchange(true)) return;
  std::unique_lock lock(unblocked.mutex);
  Ref& first = first_unblocked();
  virtual_thread->put_ref(known_fields.VirtualThread_next, decode(first));
  first = encode(virtual_thread);
  const bool must_wake = unblocked.is_taker_asleep.exchange(0) != 0;
  lock.unlock();
  if (must_wake) futex_wake_all(unblocked.is_taker_asleep);
}

Object* take_unblocked_virtual_threads(JavaThread& thread) {
  while (true) {
    {
      const std::lock_guard lock(unblocked.mutex);
      if (const Ref first = std::exchange(first_unblocked(), 0); first != 0) return decode(first);
      unblocked.is_taker_asleep = 1;
    }
    const SafeScope safe(thread);
    futex_wait(unblocked.is_taker_asleep, 1);
  }
}

ThreadStatus status_of_virtual_thread(const Object* virtual_thread) {
  switch (static_cast<State>(static_cast<int32_t>(state_of(virtual_thread).load()) & ~kBeingWalked)) {
    case State::New: return ThreadStatus::New;
    case State::Parked: return ThreadStatus::Parked;
    case State::TimedParked: return ThreadStatus::TimedParked;
    case State::Blocked: return ThreadStatus::BlockedOnMonitor;
    case State::InWait: return ThreadStatus::Waiting;
    case State::InTimedWait: return ThreadStatus::TimedWaiting;
    case State::Terminated: return ThreadStatus::Terminated;
    default: return ThreadStatus::Runnable;
  }
}

}  // namespace minispot
