// A thread that runs Java: an OS thread, with the state that generated code reaches through r15.
//
// A Running thread (in Java code or in the VM) may hold raw references, and a safepoint waits until it polls or
// changes state. In the other states it must not touch the heap or its handles, and its `exit_frame` must be set.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <vector>

#include "heap/handles.h"
#include "heap/mutator.h"
#include "runtime/threads/float_mode.h"
#include "runtime/threads/local_references.h"
#include "runtime/threads/lock_stack.h"
#include "runtime/threads/parker.h"
#include "runtime/threads/stack_region.h"
#include "runtime/threads/wait_totals.h"

namespace minispot {

struct ContinuationEntry;
class RecordShapes;

enum class ThreadState : uint32_t { Running, Native, Blocked };

// The values of Thread.threadStatus.
enum class ThreadStatus : int32_t {
  New = 0,
  Terminated = 0x2,
  Runnable = 0x5,
  Sleeping = 0xe1,
  Waiting = 0x191,
  TimedWaiting = 0x1a1,
  Parked = 0x291,
  TimedParked = 0x2a1,
  BlockedOnMonitor = 0x401,
};

class JavaThread : public Mutator {
 public:
  static constexpr uintptr_t kPollArmed = UINTPTR_MAX;
  static constexpr uintptr_t kPollRequested = kPollArmed - 1;  // See thread_requests.h.

  // Null on a thread that is not attached, such as a compiler's.
  static JavaThread* current() { return current_; }
  static void set_current(JavaThread* thread) { current_ = thread; }

  // The java.lang.Thread of this OS thread; null early in boot and while attaching.
  Object* object() const { return decode(thread_object); }
  void set_object(const Object* object) { thread_object = running_thread = encode(object); }
  // What Thread.currentThread() gives: a virtual thread while this one carries it, and else the same.
  Object* running_object() const { return decode(running_thread); }
  bool has_pending_exception() const { return pending_exception != 0; }

  // Waits here if another thread wants a safepoint, or has suspended this one. The exit frame must be set.
  void poll() {
    if (poll_word.load() >= kPollRequested) stop_at_safepoint();
  }
  void leave_running(ThreadState safe_state) { state.store(safe_state, std::memory_order_release); }
  // Generated code does the same: `xchg` the state; then, if the poll word is one of those two, call
  // `stop_at_safepoint` as a plain C++ function, with `exit_frame` and the frame unchanged.
  void resume_running() {
    state.store(ThreadState::Running);
    poll();
  }
  // Never throws.
  void stop_at_safepoint();

  // Changes `stack_limit`, and the poll word unless it is armed.
  void set_stack_limit(uintptr_t limit);
  bool is_stack_exhausted(uintptr_t sp) const { return sp <= stack_limit; }

  // Generated code polls and checks its stack with `cmp rsp, [poll_word]; jbe slow`.
  std::atomic<uintptr_t> poll_word = 0;  // kPollArmed, or else `resting_poll_word`.
  std::atomic<ThreadState> state = ThreadState::Blocked;
  Ref thread_object = 0;
  Ref running_thread = 0;
  Ref scoped_value_cache = 0;
  Ref pending_exception = 0;
  std::byte* exit_frame = nullptr;              // See runtime/code/frame_layout.h.
  ContinuationEntry* continuation = nullptr;    // The innermost that is mounted.
  std::shared_ptr<RecordShapes> record_shapes;  // Made at the first yield.
  LockStack locks;
  StackRegion stack_region;

  // The stack grows down from `stack_base` to `stack_end`. Java frames stay above `stack_limit`, which leaves some
  // headroom (runtime/code/stack_overflow.h): kStackHeadroom, unless native code chose a small stack.
  static constexpr size_t kStackHeadroom = 256 * kKiB;
  size_t stack_headroom = 0;
  uintptr_t stack_limit = 0;
  uintptr_t stack_base = 0;
  uintptr_t stack_end = 0;

  // A JNIEnv* is the address of this member.
  const void* jni_env = nullptr;
  LocalReferences jni_locals;
  static JavaThread& of_jni_env(void* env) {
    return *reinterpret_cast<JavaThread*>(static_cast<char*>(env) - offsetof(JavaThread, jni_env));
  }

  uint64_t next_sampled_byte = 0;             // Of those that it allocates: runtime/sampling/samples.h
  int64_t chances_until_deoptimization = 0;   // runtime/code/stress.h
  std::vector<std::byte> deoptimized_frames;  // On their way to the stack.

  // See runtime/debugging/debugger.h.
  uint8_t watched = 0;
  bool is_deoptimizing = false;
  Ref reported_exception = 0;
  uint64_t forced_result = 0;

  // Kept by runtime/threads/.
  Ref awaited = 0;  // The object whose lock or notification the thread is waiting for.
  Parker monitor_parker;
  Parker unsafe_parker;
  int critical_depth = 0;
  bool is_daemon = false;
  bool is_making_out_of_memory_error = false;
  int os_id = 0;
  Ref stop_exception = 0;  // These four: thread_requests.h.
  int suspension_bars = 0;
  bool is_suspended = false;
  bool has_faulted = false;
  WaitTotals blocked_totals;  // For a monitor.
  WaitTotals waited_totals;   // In Object.wait, Thread.sleep and Unsafe.park.

 private:
  static inline thread_local JavaThread* current_ = nullptr;
};

// Leaves the Running state for a scope: around a call of native code, or anything that may wait.
class SafeScope {
 public:
  explicit SafeScope(JavaThread& thread, ThreadState state = ThreadState::Blocked) : thread_(thread) {
    ASSERT(thread.state == ThreadState::Running);
    thread.leave_running(state);
  }
  SafeScope(const SafeScope&) = delete;
  ~SafeScope() { thread_.resume_running(); }

 private:
  JavaThread& thread_;
};

// Enters the Running state for a scope, from native code: the body of a JNI or JVM_ function.
class RunningScope {
 public:
  explicit RunningScope(JavaThread& thread) : thread_(thread) {
    ASSERT(thread.state == ThreadState::Native);
    thread.resume_running();
  }
  RunningScope(const RunningScope&) = delete;
  ~RunningScope() { thread_.leave_running(ThreadState::Native); }

 private:
  JavaFloatModeScope float_mode_;
  JavaThread& thread_;
};

}  // namespace minispot
