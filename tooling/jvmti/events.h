// Which events the environments want, and how they get them.
//
//     post(thread, JVMTI_EVENT_CLASS_LOAD, current_thread(thread), &klass);
//
// An environment wants an event if it has a callback and the capability for it, and has enabled it globally or for the
// thread. It gets it only in the event's phases.
#pragma once

#include <functional>
#include <tuple>

#include "runtime/threads/java_thread.h"
#include "tooling/jvmti/environment.h"
#include "tooling/jvmti/values.h"

namespace minispot::jvmti {

// On any thread at all. It takes one load.
bool is_wanted(jvmtiEvent event);
// These two are for a Running thread. A null `thread_object` asks for what is enabled globally.
bool is_wanted(jvmtiEvent event, const Object* thread_object);
bool wants(const Environment& environment, jvmtiEvent event, const Object* thread_object);

// Runs `change`, in the VM unless that is still in the OnLoad phase, and then tells the watchers (table.h).
void change_interest(FunctionRef<void()> change);
void tell_watchers(Handle<Object> thread_object);
// A thread that has ended wants nothing.
void disable_events_of(Handle<Object> thread_object);

// A JNI local frame. It sets aside a pending exception, and drops one that is thrown inside.
class AgentFrame {
 public:
  explicit AgentFrame(JavaThread& thread);
  AgentFrame(const AgentFrame&) = delete;
  ~AgentFrame();

 private:
  JavaThread& thread_;
  HandleScope handles_;
  LocalReferences::Frame outer_;
  Handle<Object> earlier_exception_;
};

// For a scope that runs an agent's code, in the Native state.
class NativeCallScope {
 public:
  explicit NativeCallScope(JavaThread& thread) : frame_(thread), in_native_code_(thread, ThreadState::Native) {}

 private:
  AgentFrame frame_;
  SafeScope in_native_code_;
};

struct Listener {
  // Passes the jvmtiEnv, the JNIEnv, and each argument through `outer_value`. Their types must be the callback's.
  template <typename... Args>
  void call(const Args&... arguments) const {
    const AgentFrame frame(thread);
    JNIEnv* jni_env = environment.phase() == JVMTI_PHASE_PRIMORDIAL ? nullptr : jni_env_of(thread);
    const std::tuple outer(&environment, jni_env, outer_value(arguments)...);
    const SafeScope in_native_code(thread, ThreadState::Native);
    std::apply(reinterpret_cast<void (*)(jvmtiEnv*, JNIEnv*, decltype(outer_value(arguments))...)>(callback), outer);
  }

  JavaThread& thread;
  Environment& environment;
  void* callback;
};

// Each environment that wants the event on this thread, which is the current one, and Running with its exit frame set.
void for_each_listener(JavaThread& thread, jvmtiEvent event, FunctionRef<void(const Listener&)> visit);

// It may collect, so objects come in handles.
template <typename... Args>
void post(JavaThread& thread, jvmtiEvent event, const Args&... arguments) {
  static_assert(!(std::is_convertible_v<Args, const Object*> || ...));
  for_each_listener(thread, event, [&](const Listener& listener) { listener.call(arguments...); });
}

// For an event that has no JNIEnv, on any thread and in its present state.
template <typename... Outer>
void post_plainly(Environment& environment, jvmtiEvent event, Outer... arguments) {
  void* callback = environment.callbacks[index_of(event)];
  if (callback == nullptr || !wants(environment, event, nullptr)) return;
  reinterpret_cast<void (*)(jvmtiEnv*, Outer...)>(callback)(&environment, arguments...);
}

// On any thread, with no safepoint. A thread of the VM's soon runs `post`, in the Native state. They keep their order.
void defer(std::function<void()> post);
// Returns once all that have been deferred are posted.
void post_deferred_events(JavaThread& thread);

}  // namespace minispot::jvmti
