#include "runtime/classes/initialization.h"

#include <fmt/core.h>

#include "base/log_topics.h"
#include "runtime/calls.h"
#include "runtime/classes/class.h"
#include "runtime/classes/known_fields.h"
#include "runtime/classes/loader.h"
#include "runtime/classes/package_access.h"
#include "runtime/classes/strings.h"
#include "runtime/code/stack_overflow.h"
#include "runtime/exceptions.h"
#include "runtime/observers.h"
#include "runtime/threads/java_thread.h"
#include "runtime/threads/safepoint.h"

namespace minispot {
namespace {

// Guards the changes of Class::state after linking. Threads seldom wait here, so all classes share it.
VmMutex state_lock;
VmCondition state_changed;

// While a debugger hears of a class it sets its breakpoints there, which no thread must have run past.
struct Announcement {
  const Class* klass;
  const JavaThread* thread;
};
constinit std::vector<Announcement> announcements;

bool is_busy_on_another(const JavaThread& thread, const Class& klass) {
  const auto holds_it_up = [&](const Announcement& each) { return each.klass == &klass && each.thread != &thread; };
  return (klass.state == ClassState::Initializing && klass.initializer != &thread) ||
         (klass.state == ClassState::Linked && std::ranges::any_of(announcements, holds_it_up));
}

// Waits for any other initializer. Returns the state from then: if it is Linked, this thread now has the job.
ClassState claim(JavaThread& thread, Class& klass) {
  std::unique_lock lock(state_lock);
  state_changed.wait(lock, [&] { return !is_busy_on_another(thread, klass); });
  const ClassState state = klass.state;
  if (state == ClassState::Linked) {
    klass.initializer = &thread;
    klass.state = ClassState::Initializing;
  }
  return state;
}

void finish(Class& klass, ClassState outcome) {
  const std::lock_guard guard(state_lock);
  klass.state = outcome;
  klass.initializer = nullptr;
  state_changed.notify_all();
}

JavaValue constant_value(JavaThread& thread, const PoolView& pool, int index) {
  switch (pool.tag(index)) {
    case PoolTag::String: return intern_string(thread, pool.utf8(pool.text_index(index)));
    case PoolTag::Long:
    case PoolTag::Double: return pool.long_at(index);
    default: return pool.int_at(index);
  }
}

void assign_constant_values(JavaThread& thread, Class& klass) {
  for (const Field& field : klass.fields) {
    const ClassFile& file = *klass.edition->file;
    const int index = file.fields[field.index()].constant_value_index;
    if (index == 0) continue;
    const JavaValue value = constant_value(thread, file.pool, index);
    store_value(klass.mirror(), field.offset, field.type, value);
  }
}

// Superinterfaces first, from left to right.
void initialize_interfaces_with_defaults(JavaThread& thread, const Class& klass, std::vector<const Class*>& visited) {
  for (Class* interface : klass.interfaces) {
    if (std::find(visited.begin(), visited.end(), interface) != visited.end()) continue;
    visited.push_back(interface);
    initialize_interfaces_with_defaults(thread, *interface, visited);
    if (interface->declares_default_methods) initialize_class(thread, *interface);
  }
}

void initialize_supertypes(JavaThread& thread, Class& klass) {
  if (klass.is_interface() || klass.super == nullptr) return;
  initialize_class(thread, *klass.super);
  std::vector<const Class*> visited;
  initialize_interfaces_with_defaults(thread, klass, visited);
}

// "Exception java.lang.IllegalStateException: why [in thread "main"]". Runs no Java, as the stack may be full.
std::string describe_failure(const JavaThread& thread, const Object* throwable) {
  std::string text = "Exception " + throwable->klass()->java_name();
  if (Object* message = throwable->get_ref(known_fields.Throwable_detailMessage))
    text.append(": ").append(string_to_utf8(message));
  Object* thread_name =
      thread.object() != nullptr ? thread.running_object()->get_ref(known_fields.Thread_name) : nullptr;
  return fmt::format("{} [in thread \"{}\"]", text, thread_name != nullptr ? string_to_utf8(thread_name) : "main");
}

[[noreturn]] void fail_initialization(JavaThread& thread, Class& klass) {
  HandleScope scope(thread);
  const Handle<Object> thrown = scope.keep(take_pending_exception(thread));
  klass.initialization_error = klass.loader->keep(thrown.get());
  klass.initialization_failure = klass.loader->arena.copy(describe_failure(thread, thrown.get()));
  finish(klass, ClassState::Failed);
  if (is_instance_of(thrown.get(), *known_class(KnownClass::Error))) throw_object(thread, thrown.get());
  throw_new(thread, KnownClass::ExceptionInInitializerError, {}, thrown);
}

// The cause tells what first went wrong, with the stack trace of that time.
[[noreturn]] void throw_earlier_failure(JavaThread& thread, const Class& klass) {
  HandleScope scope(thread);
  const Handle<Object> cause =
      scope.keep(new_throwable(thread, KnownClass::ExceptionInInitializerError, klass.initialization_failure));
  Object* trace =
      call_virtual(thread, "getStackTrace", "()[Ljava/lang/StackTraceElement;", {decode(*klass.initialization_error)})
          .as_object();
  if (trace != nullptr) cause->put_ref(known_fields.Throwable_stackTrace, trace);
  throw_new(thread, KnownClass::NoClassDefFoundError, "Could not initialize class " + klass.java_name(), cause);
}

}  // namespace

void mark_as_linked(JavaThread& thread, Class& klass) {
  ClassState loaded = ClassState::Loaded;
  if (!observers.class_linked) {
    klass.state.compare_exchange_strong(loaded, ClassState::Linked);
    return;
  }
  std::unique_lock lock(state_lock);
  if (klass.state != loaded) return;
  announcements.push_back({&klass, &thread});
  const bool is_first = klass.state.compare_exchange_strong(loaded, ClassState::Linked);
  lock.unlock();
  if (is_first) observers.class_linked(thread, klass);
  lock.lock();
  std::erase_if(announcements, [&](const Announcement& each) { return each.klass == &klass; });
  state_changed.notify_all();
}

void initialize_class(JavaThread& thread, Class& klass) {
  if (klass.is_initialized() || klass.initializer == &thread) return;
  require_stack(thread);
  link_class(thread, klass);
  watch_for_security_manager(klass);
  const ClassState state = claim(thread, klass);
  if (state == ClassState::Failed) throw_earlier_failure(thread, klass);
  if (state != ClassState::Linked) return;
  try {
    assign_constant_values(thread, klass);
    initialize_supertypes(thread, klass);
    note(LogTopic::ClassInit, "Initializing '{}'", klass.name);
    Method* initializer = klass.find_method("<clinit>", "()V");
    if (initializer != nullptr && initializer->is_static()) call_method(thread, *initializer, {});
  } catch (const JavaException&) {
    fail_initialization(thread, klass);
  }
  finish(klass, ClassState::Initialized);
}

}  // namespace minispot
