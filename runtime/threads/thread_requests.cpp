#include "runtime/threads/thread_requests.h"

#include <unordered_map>

#include "runtime/code/frame.h"
#include "runtime/threads/safepoint.h"
#include "runtime/threads/threads.h"

namespace minispot {
namespace {

// Above any stack pointer, so that every poll takes its slow path.
constexpr uintptr_t kPollRequested = JavaThread::kPollArmed - 1;

struct Requests {
  bool is_suspended = false;
  Ref* throwable = nullptr;  // A global handle.
};

// It changes only while the world is stopped, and is never destroyed.
auto& requests = *new std::unordered_map<const JavaThread*, Requests>;

Requests requests_of(const JavaThread& thread) {
  const auto found = requests.find(&thread);
  return found == requests.end() ? Requests() : found->second;
}

void replace_requests(JavaThread& thread, Requests wanted) {
  Ref* earlier = requests_of(thread).throwable;
  if (earlier != nullptr && earlier != wanted.throwable) delete_global_handle(earlier);
  requests[&thread] = wanted;
  if (!wanted.is_suspended && wanted.throwable == nullptr) requests.erase(&thread);
  // The end of the safepoint does this for all other threads.
  if (&thread == JavaThread::current()) thread.poll_word = resting_poll_word(thread);
  thread.monitor_parker.unpark();
}

}  // namespace

void request_stop(Handle<Object> thread_object, Handle<Object> throwable) {
  stop_the_world([&] {
    JavaThread* thread = thread_of(thread_object.get());
    if (thread != nullptr) replace_requests(*thread, {.throwable = new_global_handle(throwable.get())});
  });
}

void request_suspension(Handle<Object> thread_object, bool is_suspended) {
  stop_the_world([&] {
    JavaThread* thread = thread_of(thread_object.get());
    if (thread != nullptr) replace_requests(*thread, {is_suspended, requests_of(*thread).throwable});
  });
}

uintptr_t resting_poll_word(const JavaThread& thread) {
  return requests.contains(&thread) ? kPollRequested : thread.stack_limit;
}

void wait_while_suspended(JavaThread& thread) {
  while (requests_of(thread).is_suspended) {
    const SafeScope safe(thread);
    thread.monitor_parker.park(kNoDeadline);
  }
}

void serve_requests(JavaThread& thread) {
  wait_while_suspended(thread);
  if (requests_of(thread).throwable == nullptr) return;
  const Frame exit = Frame::newest(thread);
  if (exit.exit_kind() != ExitKind::MethodArguments && exit.caller().kind() == FrameKind::Compiled) {
    if (exit.caller().site().resume != Resume::Never) exit.caller().deoptimize_on_return();
    return;
  }
  stop_the_world([&] {
    thread.pending_exception = *requests_of(thread).throwable;
    replace_requests(thread, {});
  });
}

void drop_requests(JavaThread& thread) {
  if (requests.contains(&thread)) stop_the_world([&] { replace_requests(thread, {}); });
}

}  // namespace minispot
