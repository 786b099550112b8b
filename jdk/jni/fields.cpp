// JNI's Get…Field and Set…Field functions.
#include "jdk/jni/function_table.h"
#include "jdk/native_adapter.h"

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

template <typename T>
T get_field(JavaThread& thread, Object* object, Field* field) {
  return load<T>(non_null(thread, object), *field);
}

template <typename T>
void set_field(JavaThread& thread, Object* object, Field* field, T value) {
  store(non_null(thread, object), *field, value);
}

template <typename T>
T get_static(JavaThread& /*thread*/, Unused /*klass*/, Field* field) {
  return load<T>(field->holder->mirror(), *field);
}

template <typename T>
void set_static(JavaThread& /*thread*/, Unused /*klass*/, Field* field, T value) {
  store(field->holder->mirror(), *field, value);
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
