#include "runtime/exceptions.h"

#include "runtime/calls.h"
#include "runtime/classes/access.h"
#include "runtime/classes/class.h"
#include "runtime/classes/initialization.h"
#include "runtime/classes/known_fields.h"
#include "runtime/classes/strings.h"
#include "runtime/code/stack_overflow.h"
#include "runtime/threads/java_thread.h"

namespace minispot {

Object* new_throwable(JavaThread& thread, Class& klass, std::string_view message, Handle<Object> cause) {
  if (!known_class(KnownClass::System)->is_initialized())
    fatal("{} before the library could start: {}", klass.name, message);
  if (!klass.is_initialized()) {
    // The program did not ask for this class, so its full stack must not spoil the class for good.
    const LentHeadroom headroom(thread);
    initialize_class(thread, klass);
  }
  Object* throwable = message.empty()
                          ? construct(thread, klass, "()V")
                          : construct(thread, klass, "(Ljava/lang/String;)V", {new_string(thread, message)});
  if (cause) throwable->put_ref(known_fields.Throwable_cause, cause.get());
  return throwable;
}

Object* new_throwable(JavaThread& thread, KnownClass kind, std::string_view message, Handle<Object> cause) {
  return new_throwable(thread, *load_known_class(thread, kind), message, cause);
}

void throw_object(JavaThread& thread, Object* throwable) {
  thread.pending_exception = encode(throwable);
  throw JavaException();
}

void throw_new(JavaThread& thread, KnownClass kind, std::string_view message, Handle<Object> cause) {
  throw_object(thread, new_throwable(thread, kind, message, cause));
}

Object* take_pending_exception(JavaThread& thread) { return decode(std::exchange(thread.pending_exception, 0)); }

bool is_throwable_of(JavaThread& thread, Handle<Object> throwable, KnownClass kind) {
  const Class& klass = *load_known_class(thread, kind);
  return is_instance_of(throwable.get(), klass);
}

std::string index_out_of_bounds_message(int32_t index, int32_t length) {
  return fmt::format("Index {} out of bounds for length {}", index, length);
}

std::string class_cast_message(const Class& actual, const Class& wanted) {
  return fmt::format("class {} cannot be cast to class {} ({})", actual.java_name(), wanted.java_name(),
                     describe_origins(actual, wanted));
}

}  // namespace minispot
