#include "runtime/threads/thread_requests.h"

#include "runtime/code/frame.h"
#include "runtime/exceptions.h"
#include "runtime/threads/mapped_memory.h"
#include "runtime/threads/safepoint.h"
#include "runtime/threads/threads.h"

namespace minispot {
namespace {

// Above any stack pointer, so that every poll takes its slow path.
constexpr uintptr_t kPollRequested = JavaThread::kPollArmed - 1;

// A safepoint that is under way does this itself when it ends.
void update_own_poll_word(JavaThread& thread) {
  uintptr_t word = thread.poll_word;
  if (word != JavaThread::kPollArmed) thread.poll_word.compare_exchange_strong(word, resting_poll_word(thread));
}

void change_requests(Handle<Object> thread_object, FunctionRef<void(JavaThread&)> change) {
  handshake([&](const JavaThread& thread) { return &thread == thread_of(thread_object.get()); },
            [&](JavaThread& thread) {
              change(thread);
              thread.monitor_parker.unpark();
            });
}

bool is_to_throw(const JavaThread& thread) { return thread.stop_exception != 0 || thread.has_faulted; }

}  // namespace

void request_stop(Handle<Object> thread_object, Handle<Object> throwable) {
  change_requests(thread_object, [&](JavaThread& thread) {
    thread.stop_exception = encode(throwable.get());
    thread.is_suspended = false;
  });
}

void request_suspension(Handle<Object> thread_object, bool is_suspended) {
  change_requests(thread_object, [&](JavaThread& thread) { thread.is_suspended = is_suspended; });
}

void request_fault_report(JavaThread& thread) {
  thread.has_faulted = true;
  update_own_poll_word(thread);
}

uintptr_t resting_poll_word(const JavaThread& thread) {
  return thread.is_suspended || is_to_throw(thread) ? kPollRequested : thread.stack_limit;
}

void wait_while_suspended(JavaThread& thread) {
  while (thread.is_suspended) {
    const SafeScope safe(thread);
    thread.monitor_parker.park(kNoDeadline);
  }
}

void serve_requests(JavaThread& thread) {
  wait_while_suspended(thread);
  if (!is_to_throw(thread)) return;
  const Frame exit = Frame::newest(thread);
  if (exit.exit_kind() != ExitKind::MethodArguments && exit.caller().kind() == FrameKind::Compiled) {
    if (exit.caller().site().resume != Resume::Never) exit.caller().deoptimize_on_return();
    return;
  }
  Object* stop = decode(std::exchange(thread.stop_exception, 0));
  thread.has_faulted = false;
  update_own_poll_word(thread);
  if (stop != nullptr) throw_object(thread, stop);
  throw_memory_fault(thread);
}

}  // namespace minispot
