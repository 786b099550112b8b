#include "runtime/threads/threads.h"

#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "base/flags.h"
#include "base/log_topics.h"
#include "base/os_thread.h"
#include "base/print.h"
#include "base/signal_handlers.h"
#include "runtime/calls.h"
#include "runtime/classes/class.h"
#include "runtime/classes/known_fields.h"
#include "runtime/classes/strings.h"
#include "runtime/exceptions.h"
#include "runtime/memory/allocation.h"
#include "runtime/memory/java_heap.h"
#include "runtime/observers.h"
#include "runtime/statistics.h"
#include "runtime/threads/futex.h"
#include "runtime/threads/monitors.h"
#include "runtime/threads/thread_list.h"

namespace minispot {
namespace {

constexpr int32_t kNormalPriority = 5;
constexpr size_t kSmallestStack = 128 * kKiB;
constexpr size_t kDefaultStack = 1 * kMiB;

const void* jni_functions = nullptr;
std::atomic<int32_t> non_daemon_threads = 0;

JavaThread& new_thread(bool is_daemon, Handle<Object> thread_object) {
  auto* thread = new JavaThread;
  thread->jni_env = jni_functions;
  thread->is_daemon = is_daemon;
  if (!is_daemon) non_daemon_threads++;
  add_thread(*thread, [&] { thread->set_object(thread_object.get()); });
  return *thread;
}

void delete_thread(JavaThread& thread) {
  const bool is_daemon = thread.is_daemon;
  remove_thread(thread);
  if (is_daemon) return;
  non_daemon_threads--;
  futex_wake_all(non_daemon_threads);
}

size_t usual_stack_size() { return flags.ThreadStackSize > 0 ? flags.ThreadStackSize * kKiB : kDefaultStack; }

AddressRange current_stack() {
  const auto sp = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  pthread_attr_t attributes;
  // Without /proc, nothing tells the size of the first thread's stack.
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return {sp - kDefaultStack, kDefaultStack};
  void* lowest = nullptr;
  size_t size = 0;
  pthread_attr_getstack(&attributes, &lowest, &size);
  pthread_attr_destroy(&attributes);
  const AddressRange stack{reinterpret_cast<uintptr_t>(lowest), size};
  if (gettid() != getpid()) return stack;
  // That one grows on demand, and under `ulimit -s unlimited` a runaway recursion would take all memory.
  constexpr size_t kUsualFirstStack = 8 * kMiB;
  const size_t most = std::max(kUsualFirstStack, usual_stack_size() + JavaThread::kStackHeadroom);
  const uintptr_t start = std::max(stack.start, sp - most);
  return {start, stack.end() - start};
}

void find_stack(JavaThread& thread) {
  const AddressRange stack = current_stack();
  thread.stack_end = stack.start;
  thread.stack_base = stack.end();
  thread.stack_headroom = std::min(JavaThread::kStackHeadroom, stack.size * 3 / 4);
  thread.set_stack_limit(thread.stack_end + thread.stack_headroom);
}

void become(JavaThread& thread) {
  JavaThread::set_current(&thread);
  thread.os_id = gettid();
  thread.resume_running();
  find_stack(thread);
  thread.stack_region.claim(thread.stack_base);
  note(LogTopic::Threads, "Thread is alive (tid: {})", thread.os_id);
  note(LogTopic::ThreadStacks,
       "Thread {} stack dimensions: {:#x}-{:#x}; stack guard pages, kept for the VM: {:#x}-{:#x}", thread.os_id,
       thread.stack_end, thread.stack_base, thread.stack_end, thread.stack_end + thread.stack_headroom);
}

// Not a virtual call: some of these are private, and a subclass may use their names.
void call_thread_method(JavaThread& thread, std::string_view name, std::string_view descriptor, Arguments arguments) {
  call_method(thread, *known_class(KnownClass::Thread)->find_method(name, descriptor), arguments);
}

void run_thread(JavaThread& thread, ThreadBody body) {
  become(thread);
  try {
    const HandleScope scope(thread);
    observers.thread_started(thread);
    if (body != nullptr) {
      body(thread);
    } else {
      call_virtual(thread, "run", "()V", {thread.object()});
    }
  } catch (const JavaException&) {
    ASSERT(thread.has_pending_exception());  // Detaching reports it.
  }
  detach_current_thread(thread);
}

size_t stack_size_of(const Object* thread_object) {
  const auto requested = settings_of(thread_object)->get<int64_t>(known_fields.ThreadSettings_stackSize);
  const size_t for_java = std::max(requested > 0 ? static_cast<size_t>(requested) : usual_stack_size(), kSmallestStack);
  return align_up(for_java, kPageSize) + JavaThread::kStackHeadroom;
}

void report_uncaught_exception(JavaThread& thread) {
  try {
    call_thread_method(thread, "dispatchUncaughtException", "(Ljava/lang/Throwable;)V",
                       {thread.object(), take_pending_exception(thread)});
  } catch (const JavaException&) {
    const std::string thrown = take_pending_exception(thread)->klass()->java_name();
    const std::string name = string_to_utf8(thread.object()->get_ref(known_fields.Thread_name));
    print_to(stderr, "\nException: {} thrown from the UncaughtExceptionHandler in thread \"{}\"\n", thrown, name);
  }
}

void end_thread_object(JavaThread& thread) {
  if (thread.has_pending_exception()) report_uncaught_exception(thread);
  try {
    call_thread_method(thread, "exit", "()V", {thread.object()});
  } catch (const JavaException&) {
    take_pending_exception(thread);  // Nobody is left to tell.
  }
  observers.thread_ending(thread);
  const MonitorScope lock(thread, Handle<Object>(&thread.thread_object));
  set_thread_status(thread.object(), ThreadStatus::Terminated);
  set_native_thread(thread.object(), nullptr);
  monitor_notify_all(thread, thread.object());
}

// Thread's constructor may copy these from the current thread, which is the very object, or may make their holder.
void write_first_settings(const JavaThread& thread) {
  Object* settings = settings_of(thread.object());
  if (settings == nullptr) return;
  settings->put(known_fields.ThreadSettings_priority, kNormalPriority);
  settings->put(known_fields.ThreadSettings_daemon, thread.is_daemon);
}

}  // namespace

void set_jni_functions(const void* table) { jni_functions = table; }

JavaThread& attach_current_thread(bool is_daemon) {
  JavaThread& thread = new_thread(is_daemon, {});
  prepare_thread_for_signals();
  become(thread);
  return thread;
}

void create_thread_object(JavaThread& thread, Handle<Object> group, Handle<Object> name) {
  Object* object = new_instance(thread, known_class(KnownClass::Thread));
  set_native_thread(object, &thread);
  thread.set_object(object);
  write_first_settings(thread);
  if (name) {
    call_thread_method(thread, "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V", {object, group, name});
  } else {
    call_thread_method(thread, "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/Runnable;)V", {object, group, nullptr});
  }
  if (settings_of(thread.object()) != thread.object()) write_first_settings(thread);
  set_thread_status(thread.object(), ThreadStatus::Runnable);
}

void detach_current_thread(JavaThread& thread) {
  if (thread.object() != nullptr) end_thread_object(thread);
  // JNI code may have left some.
  while (!thread.locks.entries().empty()) monitor_exit(thread, decode(thread.locks.entries().back().object));
  note(LogTopic::Threads, "Thread finished (tid: {})", thread.os_id);
  thread.stack_region.release();
  java_heap().retire_tlab(thread);
  statistics.bytes_allocated_by_ended_threads += static_cast<int64_t>(std::exchange(thread.bytes_taken, 0));
  delete_thread(thread);
  restore_thread_signals();
}

void start_thread(JavaThread& thread, Handle<Object> thread_object, ThreadBody body) {
  if (thread_of(thread_object.get()) != nullptr) throw_new(thread, KnownClass::IllegalThreadStateException);
  std::string name = string_to_utf8(thread_object->get_ref(known_fields.Thread_name));
  const bool is_daemon = settings_of(thread_object.get())->get<bool>(known_fields.ThreadSettings_daemon);
  JavaThread& started = new_thread(is_daemon, thread_object);
  set_native_thread(thread_object.get(), &started);
  set_thread_status(thread_object.get(), ThreadStatus::Runnable);
  const auto run = [&started, body] { run_thread(started, body); };
  if (start_os_thread(name, run, stack_size_of(thread_object.get())))
    return note(LogTopic::Threads, "Thread \"{}\" started", name);

  set_thread_status(thread_object.get(), ThreadStatus::New);
  set_native_thread(thread_object.get(), nullptr);
  delete_thread(started);
  throw_out_of_memory(thread, kNoMoreThreads);
}

void wait_for_non_daemon_threads(JavaThread& thread) {
  const SafeScope safe(thread);
  const int32_t own_share = thread.is_daemon ? 0 : 1;
  for (int32_t count = non_daemon_threads; count > own_share; count = non_daemon_threads) {
    futex_wait(non_daemon_threads, count);
  }
}

std::vector<Handle<Object>> live_thread_objects(HandleScope& scope) {
  const auto is_agent_thread = observers.is_agent_thread.load();
  std::vector<Handle<Object>> threads;
  for_each_thread([&](JavaThread& each) {
    if (each.object() == nullptr || thread_of(each.object()) == nullptr) return;
    if (is_agent_thread == nullptr || !is_agent_thread(each.object())) threads.push_back(scope.keep(each.object()));
  });
  return threads;
}

}  // namespace minispot
