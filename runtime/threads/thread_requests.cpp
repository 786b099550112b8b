#include "runtime/threads/thread_requests.h"

#include <chrono>
#include <thread>

#include "runtime/code/frame.h"
#include "runtime/exceptions.h"
#include "runtime/memory/mapped_memory.h"
#include "runtime/threads/safepoint.h"
#include "runtime/threads/wait_queues.h"

namespace minispot {
namespace {

// A safepoint that is under way does this itself when it ends.
void update_own_poll_word(JavaThread& thread) {
  uintptr_t word = thread.poll_word;
  if (word != JavaThread::kPollArmed) thread.poll_word.compare_exchange_strong(word, resting_poll_word(thread));
}

void change_requests(Handle<Object> thread_object, FunctionRef<void(JavaThread&)> change) {
  handshake_with(thread_object, [&](JavaThread& thread) {
    change(thread);
    thread.monitor_parker.unpark();
  });
}

bool is_to_throw(const JavaThread& thread) { return thread.stop_exception != 0 || thread.has_faulted; }

}  // namespace

void request_stop(Handle<Object> thread_object, Handle<Object> throwable) {
  change_requests(thread_object, [&](JavaThread& thread) { thread.stop_exception = encode(throwable.get()); });
}

void request_suspension(Handle<Object> thread_object, bool is_suspended) {
  change_requests(thread_object, [&](JavaThread& thread) { thread.is_suspended = is_suspended; });
  await_suspensions(*JavaThread::current());
}

void set_suspended(JavaThread& thread, bool is_suspended) {
  thread.is_suspended = is_suspended;
  update_own_poll_word(thread);
  thread.monitor_parker.unpark();
}

void await_suspensions(JavaThread& thread) {
  constexpr std::chrono::microseconds kTimeToPassBar(100);
  // An agent may keep a thread behind a bar for as long as it likes. That one stops as soon as it has passed.
  const Deadline deadline = deadline_after_milliseconds(1000);
  const auto is_any_behind_bar = [&] {
    bool found = false;
    handshake([&](const JavaThread& other) { return other.is_suspended && &other != &thread; },
              [&](const JavaThread& other) { found |= other.suspension_bars != 0; });
    return found;
  };
  while (is_any_behind_bar() && monotonic_nanoseconds() < deadline) {
    const SuspensionBar bar(&thread);
    const SafeScope safe(thread);
    std::this_thread::sleep_for(kTimeToPassBar);
  }
  thread.poll();
}

void request_fault_report(JavaThread& thread) {
  thread.has_faulted = true;
  update_own_poll_word(thread);
}

uintptr_t resting_poll_word(const JavaThread& thread) {
  return thread.is_suspended || is_to_throw(thread) ? JavaThread::kPollRequested : thread.stack_limit;
}

void wait_while_suspended(JavaThread& thread) {
  while (thread.is_suspended) {
    // It may have been woken as the next to take a lock.
    if (thread.awaited != 0) wake_contender(thread, decode(thread.awaited));
    thread.leave_running(ThreadState::Blocked);
    thread.monitor_parker.park(kNoDeadline);
    thread.state = ThreadState::Running;
    wait_for_end_of_safepoint(thread);
  }
}

void serve_requests(JavaThread& thread) {
  if (!is_to_throw(thread)) return;
  const Frame exit = Frame::newest(thread);
  if (exit.exit_kind() != ExitKind::MethodArguments && exit.caller().kind() == FrameKind::Compiled) {
    if (exit.caller().can_deoptimize()) exit.caller().deoptimize_on_return();
    return;
  }
  Object* stop = decode(std::exchange(thread.stop_exception, 0));
  thread.has_faulted = false;
  update_own_poll_word(thread);
  if (stop != nullptr) throw_object(thread, stop);
  throw_memory_fault(thread);
}

}  // namespace minispot
