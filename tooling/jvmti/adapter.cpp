#include "tooling/jvmti/adapter.h"

#include <optional>

namespace minispot::jvmti {

void in_vm(FunctionRef<void(JavaThread&)> action) {
  JavaThread* thread = JavaThread::current();
  require(thread != nullptr, JVMTI_ERROR_UNATTACHED_THREAD);
  // The callbacks of a collection or a heap walk run with no change of state.
  std::optional<RunningScope> running;
  if (thread->state != ThreadState::Running) running.emplace(*thread);
  const HandleScope scope(*thread);
  const minispot::adapter::PendingExceptionScope earlier_exception(*thread);
  try {
    action(*thread);
  } catch (const JavaException&) {
    const bool lacks_memory = take_pending_exception(*thread)->klass() == known_class(KnownClass::OutOfMemoryError);
    fail(lacks_memory ? JVMTI_ERROR_OUT_OF_MEMORY : JVMTI_ERROR_INTERNAL);
  }
}

jvmtiError error_of(FunctionRef<void()> action) {
  try {
    action();
    return JVMTI_ERROR_NONE;
  } catch (const Failure& failure) {
    return failure.error;
  } catch (const std::bad_alloc&) {
    return JVMTI_ERROR_OUT_OF_MEMORY;
  }
}

jvmtiError adapter::enter(jvmtiEnv* given, Rules rules, FunctionRef<void(JavaThread*, Environment&)> run) {
  Environment* environment = Environment::of(given);
  if (environment == nullptr) return JVMTI_ERROR_INVALID_ENVIRONMENT;
  if (!environment->is_in(rules.phases)) return JVMTI_ERROR_WRONG_PHASE;
  if (!environment->has(rules.capability)) return JVMTI_ERROR_MUST_POSSESS_CAPABILITY;
  return error_of([&] {
    if (!rules.enters_vm) return run(nullptr, *environment);
    in_vm([&](JavaThread& thread) { run(&thread, *environment); });
  });
}

}  // namespace minispot::jvmti
