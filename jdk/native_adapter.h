// Turns a plain C++ function into a native method, a JVM_ export or an entry of the JNI table.
//
//     bool is_interface(JavaThread&, Class& klass) { return klass.is_interface(); }
//
//     JVM_EXPORT(IsInterface, is_interface);       // for the JDK's libraries
//     {"isInterface", direct<is_interface>}        // for Java code, with no JNI in between (vm_natives.h)
//     table.GetSuperclass = jni<superclass_of>;    // for the JNI table
//
// The function runs on a Running thread, inside a HandleScope, and may throw JavaException. Its parameter types say how
// it wants each argument:
//
//     Handle<T>    a reference that survives collections
//     Object*      a raw reference (or Array*, RefArray*), good until the first safepoint
//     Class*       the class of a mirror, or null
//     Class&       the same, but null throws NullPointerException
//     Unused       a receiver or a class that it does not need
//
// It may return Object* or Class*. Values of all other types pass unchanged.
#pragma once

#include <jni.h>

#include <concepts>
#include <type_traits>

#include "runtime/classes/class.h"
#include "runtime/exceptions.h"
#include "runtime/threads/java_thread.h"

namespace minispot {

struct Unused {};

// Null for a null object.
jobject new_local_reference(JavaThread& thread, const Object* object);

inline Ref* slot_of(jobject reference) { return reinterpret_cast<Ref*>(reference); }
inline Object* object_of(jobject reference) { return Handle<Object>(slot_of(reference)).get(); }
inline JNIEnv* jni_env_of(JavaThread& thread) { return reinterpret_cast<JNIEnv*>(&thread.jni_env); }

template <typename T>
T* non_null(JavaThread& thread, T* pointer) {
  if (pointer == nullptr) throw_new(thread, KnownClass::NullPointerException);
  return pointer;
}

namespace adapter {

// How references travel between generated code and a direct native.
struct RawReferences {
  using Reference = Ref;
  static Object* peek(Ref reference) { return decode(reference); }
  static Ref* hold(JavaThread& thread, Ref reference) { return thread.handles.push(decode(reference)); }
  static Ref give(JavaThread& /*thread*/, const Object* object) { return encode(object); }
};

// How they travel between native code and the VM.
struct JniReferences {
  using Reference = jobject;
  static Object* peek(jobject reference) { return object_of(reference); }
  static Ref* hold(JavaThread& /*thread*/, jobject reference) { return slot_of(reference); }
  static jobject give(JavaThread& thread, const Object* object) { return new_local_reference(thread, object); }
};

// `Outer` is the type that a T has outside the VM; `in` and `out` convert.
template <typename References, typename T>
struct Value {
  using Outer = T;
  static T in(JavaThread& /*thread*/, T value) { return value; }
  static T out(JavaThread& /*thread*/, T value) { return value; }
};

template <typename References>
struct Value<References, void> {
  using Outer = void;
};

template <typename References>
struct Value<References, bool> {
  using Outer = jboolean;
  static bool in(JavaThread& /*thread*/, jboolean value) { return value != JNI_FALSE; }
  static jboolean out(JavaThread& /*thread*/, bool value) { return value ? JNI_TRUE : JNI_FALSE; }
};

template <typename References>
struct Value<References, Unused> {
  using Outer = typename References::Reference;
  static Unused in(JavaThread& /*thread*/, Outer /*reference*/) { return {}; }
};

template <typename References, typename T>
struct Value<References, Handle<T>> {
  using Outer = typename References::Reference;
  static Handle<T> in(JavaThread& thread, Outer reference) { return Handle<T>(References::hold(thread, reference)); }
};

template <typename References, std::derived_from<Object> T>
struct Value<References, T*> {
  using Outer = typename References::Reference;
  static T* in(JavaThread& /*thread*/, Outer reference) { return static_cast<T*>(References::peek(reference)); }
  static Outer out(JavaThread& thread, T* object) { return References::give(thread, object); }
};

template <typename References>
struct Value<References, Class*> {
  using Outer = typename References::Reference;
  // Holding the mirror keeps the class from being unloaded.
  static Class* in(JavaThread& thread, Outer reference) {
    Object* mirror = Handle<Object>(References::hold(thread, reference)).get();
    return mirror == nullptr ? nullptr : class_of_mirror(mirror);
  }
  static Outer out(JavaThread& thread, Class* klass) {
    return References::give(thread, klass == nullptr ? nullptr : klass->mirror());
  }
};

template <typename References>
struct Value<References, Class&> {
  using Outer = typename References::Reference;
  static Class& in(JavaThread& thread, Outer reference) {
    return *non_null(thread, Value<References, Class*>::in(thread, reference));
  }
};

// Native code may call the VM while an exception is pending, but the VM's own code expects none. It is set aside for
// this scope, and a new one replaces it.
class PendingExceptionScope {
 public:
  explicit PendingExceptionScope(JavaThread& thread) : thread_(thread) {
    if (thread.has_pending_exception()) earlier_ = thread.handles.push(take_pending_exception(thread));
  }
  PendingExceptionScope(const PendingExceptionScope&) = delete;
  ~PendingExceptionScope() {
    if (earlier_ != nullptr && !thread_.has_pending_exception()) thread_.pending_exception = *earlier_;
  }

 private:
  JavaThread& thread_;
  Ref* earlier_ = nullptr;
};

template <auto function>
struct Entries;

template <typename Result, typename... Args, Result (*function)(JavaThread&, Args...)>
struct Entries<function> {
  static constexpr int kArgumentCount = sizeof...(Args);
  template <typename T>
  using Raw = typename Value<RawReferences, T>::Outer;
  template <typename T>
  using Jni = typename Value<JniReferences, T>::Outer;

  static Raw<Result> from_java(JavaThread* thread, Raw<Args>... arguments) {
    HandleScope scope(*thread);
    return run<RawReferences>(*thread, arguments...);
  }

  static Jni<Result> from_native(JNIEnv* env, Jni<Args>... arguments) {
    JavaThread& thread = JavaThread::of_jni_env(env);
    RunningScope running(thread);
    HandleScope scope(thread);
    PendingExceptionScope earlier_exception(thread);
    return run<JniReferences>(thread, arguments...);
  }

  static Jni<Result> from_native_without_env(Jni<Args>... arguments) {
    return from_native(jni_env_of(*JavaThread::current()), arguments...);
  }

  // A throwable stays pending, and the result is then zero.
  template <typename References>
  static auto run(JavaThread& thread, typename Value<References, Args>::Outer... arguments) {
    using Outer = typename Value<References, Result>::Outer;
    try {
      if constexpr (std::is_void_v<Result>) {
        function(thread, Value<References, Args>::in(thread, arguments)...);
      } else {
        return Value<References, Result>::out(thread,
                                              function(thread, Value<References, Args>::in(thread, arguments)...));
      }
    } catch (const JavaException&) {
      return Outer();
    }
  }
};

// Converts to the type of any slot of the JNI table that has as many parameters as the function.
template <auto function>
struct TableEntry {
  template <typename Result, typename... Args>
  using Slot = Result (*)(JNIEnv*, Args...);

  template <typename Result, typename... Args>
  operator Slot<Result, Args...>() const {
    static_assert(sizeof...(Args) == Entries<function>::kArgumentCount);
    return reinterpret_cast<Slot<Result, Args...>>(reinterpret_cast<void*>(&Entries<function>::from_native));
  }
};

}  // namespace adapter

template <auto function>
inline constexpr adapter::TableEntry<function> jni;

}  // namespace minispot

// A template's instance cannot have a C name, so the export is an indirect symbol that resolves to it.
#define MINISPOT_EXPORT_AS(symbol, ...)                   \
  extern "C" {                                            \
  static auto resolve_##symbol() { return &__VA_ARGS__; } \
  }                                                       \
  extern "C" [[gnu::visibility("default"), gnu::ifunc("resolve_" #symbol)]] decltype(__VA_ARGS__) symbol

#define JVM_EXPORT(name, ...) MINISPOT_EXPORT_AS(JVM_##name, ::minispot::adapter::Entries<__VA_ARGS__>::from_native)
// For the few that take no JNIEnv.
#define JVM_EXPORT_WITHOUT_ENV(name, function) \
  MINISPOT_EXPORT_AS(JVM_##name, ::minispot::adapter::Entries<function>::from_native_without_env)
// Begins the definition of an export that touches nothing of the VM's, and so needs no adapter.
#define C_EXPORT extern "C" [[gnu::visibility("default")]]
