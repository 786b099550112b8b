// JNI's Get…Field and Set…Field functions.
#include "jdk/jni/function_table.h"
#include "jdk/native_adapter.h"
#include "runtime/debugging/debugger.h"

namespace minispot {
namespace {

template <typename T>
T load(Object* base, const Field& field) {
  if constexpr (std::is_same_v<T, Object*>) {
    return base->get_ref(field.offset);
  } else {
    return base->atomic_at<T>(field.offset).load(std::memory_order_acquire);
  }
}

template <typename T>
void store(Object* base, const Field& field, T value) {
  if constexpr (std::is_same_v<T, Object*>) {
    base->put_ref(field.offset, value);
  } else if constexpr (std::is_same_v<T, jboolean>) {
    base->put<T>(field.offset, value & 1);
  } else {
    base->put<T>(field.offset, value);
  }
  if (field.access.is_volatile()) std::atomic_thread_fence(std::memory_order_seq_cst);
}

// Tells a debugger that watches fields. Both the object and a reference that is stored may move meanwhile.
template <typename T>
[[gnu::noinline]] void report_use(JavaThread& thread, Field& field, Object*& base, T* stored) {
  HandleScope scope(thread);
  const Handle<Object> kept = scope.keep(base);
  using Widened = std::conditional_t<std::is_integral_v<T> && sizeof(T) < sizeof(int32_t), int32_t, T>;
  std::optional<JavaValue> value;
  if (stored != nullptr) value = JavaValue(static_cast<Widened>(*stored));
  value = debugging.debugger.load()->field_used(thread, field, field.is_static() ? Handle<Object>() : kept, value);
  base = kept.get();
  if constexpr (std::is_same_v<T, Object*>) {
    if (stored != nullptr) *stored = value->as_object();
  }
}

template <typename T>
T get_field(JavaThread& thread, Object* base, Field* field) {
  non_null(thread, base);
  if ((thread.watched & Watched::kFields) != 0) report_use<T>(thread, *field, base, nullptr);
  return load<T>(base, *field);
}

template <typename T>
void set_field(JavaThread& thread, Object* base, Field* field, T value) {
  non_null(thread, base);
  if ((thread.watched & Watched::kFields) != 0) report_use(thread, *field, base, &value);
  store(base, *field, value);
}

template <typename T>
T get_static(JavaThread& thread, Unused /*klass*/, Field* field) {
  return get_field<T>(thread, field->holder->mirror(), field);
}

template <typename T>
void set_static(JavaThread& thread, Unused /*klass*/, Field* field, T value) {
  set_field(thread, field->holder->mirror(), field, value);
}

}  // namespace

void add_field_functions(JNINativeInterface_& table) {
#define ADD_ACCESSORS(Type, T)                       \
  table.Get##Type##Field = jni<get_field<T>>;        \
  table.Set##Type##Field = jni<set_field<T>>;        \
  table.GetStatic##Type##Field = jni<get_static<T>>; \
  table.SetStatic##Type##Field = jni<set_static<T>>;
  MINISPOT_JNI_PRIMITIVES(ADD_ACCESSORS)
  ADD_ACCESSORS(Object, Object*)
#undef ADD_ACCESSORS
}

}  // namespace minispot
