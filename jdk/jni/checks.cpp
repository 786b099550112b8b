// -Xcheck:jni. Each function of the table gets a wrapper that looks for the usual mistakes of native code. One that the
// VM survives gets a warning, and the others end the process. Both go to standard output with the Java stack, as on
// HotSpot, where builds search for them.
#include <cstdarg>

#include "base/print.h"
#include "jdk/jni/function_table.h"
#include "jdk/native_adapter.h"
#include "runtime/classes/known_classes.h"
#include "runtime/classes/loading.h"
#include "runtime/code/stack_walk.h"

namespace minispot {
namespace {

// The specification promises 16 to each frame. HotSpot tolerates twice that, and libraries rely on it.
constexpr size_t kLocalsOfAnyFrame = 32;

enum CallTraits : uint8_t {
  kOrdinaryCall = 0,
  kAllowedWithException = 1,
  kAllowedInCriticalRegion = 2,
  kRunsJava = 4,  // and its result does not show whether that threw
  kAsksForException = 8 | kAllowedWithException,
  kTakesNull = 16,
  kSetsCapacity = 32,
};

JNINativeInterface_ unchecked_table;

void report_jni_mistake(JavaThread& thread, std::string text) {
  const RunningScope running(thread);
  for (JavaFrames frames(thread); !frames.done(); frames.next()) text += "\n\tat " + frames.method().log_name();
  print_to(stdout, "{}\n", text);
  std::fflush(stdout);
}

[[noreturn]] void end_for_jni_mistake(std::string_view function, std::string_view mistake) {
  const std::string text = fmt::format("FATAL ERROR in native method: {} {}", function, mistake);
  if (JavaThread* thread = JavaThread::current()) report_jni_mistake(*thread, text);
  fatal("{}", text);
}

template <typename Reference>
bool has_type_of(const Object& object) {
  const Class& klass = *object.klass();
  if (std::is_same_v<Reference, jclass>) return &klass == known_class(KnownClass::Class);
  if (std::is_same_v<Reference, jstring>) return &klass == known_class(KnownClass::String);
  if (std::is_same_v<Reference, jthrowable>) return klass.is_subtype_of(*known_class(KnownClass::Throwable));
  if (std::is_same_v<Reference, jobjectArray>) return klass.kind == ShapeKind::RefArray;
#define CHECK_ARRAY(Type, T) \
  if (std::is_same_v<Reference, T##Array>) return &klass == primitive_array_class(BasicType::Type);
  MINISPOT_JNI_PRIMITIVES(CHECK_ARRAY)
#undef CHECK_ARRAY
  return !std::is_same_v<Reference, jarray> || klass.is_array();
}

// One call of a JNI function, from before it starts until it has returned.
class CheckedCall {
 public:
  CheckedCall(JNIEnv* env, const char* name, int traits)
      : thread_(own_thread(env, name)), name_(name), traits_(traits) {
    if (thread_.critical_depth != 0 && !has(kAllowedInCriticalRegion)) {
      warn_of_call("inside a critical region, by", name_);
    }
    const char*& unchecked = notes().unchecked_call;
    if (has(kAsksForException)) unchecked = nullptr;
    if (has(kAllowedWithException)) return;
    if (unchecked != nullptr)
      warn_of_call("without checking exceptions when required to from", std::exchange(unchecked, nullptr));
    if (thread_.has_pending_exception()) warn_of_call("with exception pending, by", name_);
  }
  CheckedCall(const CheckedCall&) = delete;

  ~CheckedCall() {
    if (has(kRunsJava)) notes().unchecked_call = name_;
    notes().capacity = std::max(notes().capacity, asked_capacity_);
    const size_t capacity = notes().capacity + kLocalsOfAnyFrame;
    const LocalReferences::Frame& frame = thread_.jni_locals.frame;
    const size_t count = frame.top - frame.base > capacity ? count_locals() : 0;
    if (count <= capacity) return;
    notes().capacity = 2 * count;  // So that a leak does not warn at every call.
    report_jni_mistake(thread_, fmt::format("WARNING: JNI local refs: {}, exceeds capacity: {}", count, capacity));
  }

  template <typename Argument>
  void check(Argument argument) {
    if constexpr (std::is_convertible_v<Argument, jobject>) {
      const bool may_be_null = std::is_same_v<Argument, jobject> && has(kTakesNull);
      const char* fault = fault_of_reference(argument, has_type_of<Argument>, may_be_null);
      if (fault != nullptr) end_for_jni_mistake(name_, fault);
    } else if constexpr (std::is_same_v<Argument, jmethodID> || std::is_same_v<Argument, jfieldID>) {
      if (argument == nullptr) end_for_jni_mistake(name_, "was given a null id");
    } else if constexpr (std::is_same_v<Argument, jint>) {
      if (has(kSetsCapacity)) asked_capacity_ = std::max(argument, 0);
    }
  }

 private:
  static JavaThread& own_thread(JNIEnv* env, const char* name) {
    JavaThread* thread = JavaThread::current();
    if (thread == nullptr || jni_env_of(*thread) != env) end_for_jni_mistake(name, "was given another thread's JNIEnv");
    return *thread;
  }

  bool has(int traits) const { return (traits_ & traits) == traits; }

  LocalReferences::Notes& notes() { return thread_.jni_locals.notes(thread_.exit_frame); }

  size_t count_locals() {
    const RunningScope running(thread_);
    return thread_.jni_locals.count_in_frame();
  }

  void warn_of_call(std::string_view circumstance, std::string_view function) {
    report_jni_mistake(thread_, fmt::format("WARNING in native method: JNI call made {} {}", circumstance, function));
  }

  const char* fault_of_reference(jobject reference, bool (*has_right_type)(const Object&), bool may_be_null) {
    if (reference == nullptr) return may_be_null ? nullptr : "was given null";
    const jobjectRefType kind = unchecked_table.GetObjectRefType(jni_env_of(thread_), reference);
    if (kind == JNIInvalidRefType) return "was given an invalid reference";
    const RunningScope running(thread_);
    const Object* object = object_of(reference);
    if (object != nullptr) return has_right_type(*object) ? nullptr : "was given an object of the wrong type";
    if (kind != JNIWeakGlobalRefType) return "was given a deleted reference";
    return may_be_null ? nullptr : "was given a cleared weak reference";
  }

  JavaThread& thread_;
  const char* name_;
  int traits_;
  size_t asked_capacity_ = 0;
};

template <auto slot>
struct CheckedSlot;

template <typename Result, typename... Args, Result (*JNINativeInterface_::*slot)(JNIEnv*, Args...)>
struct CheckedSlot<slot> {
  static inline const char* name;
  static inline int traits;

  static Result call(JNIEnv* env, Args... arguments) {
    CheckedCall checked(env, name, traits);
    (checked.check(arguments), ...);
    return (unchecked_table.*slot)(env, arguments...);
  }
};

template <auto slot>
void wrap_slot(JNINativeInterface_& table, const char* name, int traits) {
  CheckedSlot<slot>::name = name;
  CheckedSlot<slot>::traits = traits;
  table.*slot = CheckedSlot<slot>::call;
}

// Passes its arguments to the form that takes a va_list.
template <auto list_slot, typename Result, typename... Leading>
struct CheckedVariadic {
  static Result call(JNIEnv* env, Leading... leading, jmethodID id, ...) {
    va_list list;
    va_start(list, id);
    return CheckedSlot<list_slot>::call(env, leading..., id, list);
  }
};

}  // namespace

// clang-format off
void add_checks(JNINativeInterface_& table) {
  unchecked_table = table;
#define WRAP_AS(name, traits) wrap_slot<&JNINativeInterface_::name>(table, #name, traits);
#define WRAP(name) WRAP_AS(name, kOrdinaryCall)
#define WRAP_FORMS(name, traits, ...) \
  wrap_slot<&JNINativeInterface_::name##V>(table, #name, traits); \
  wrap_slot<&JNINativeInterface_::name##A>(table, #name, traits); \
  table.name = CheckedVariadic<&JNINativeInterface_::name##V, __VA_ARGS__>::call;
#define WRAP_CALLS(Type, T) \
  WRAP_FORMS(Call##Type##Method, kRunsJava, T, jobject) \
  WRAP_FORMS(CallNonvirtual##Type##Method, kRunsJava, T, jobject, jclass) \
  WRAP_FORMS(CallStatic##Type##Method, kRunsJava, T, jclass)
#define WRAP_FAMILY(Type, T) \
  WRAP_CALLS(Type, T) \
  WRAP(Get##Type##Field) WRAP(Set##Type##Field) WRAP(GetStatic##Type##Field) WRAP(SetStatic##Type##Field) \
  WRAP(New##Type##Array) WRAP(Get##Type##ArrayRegion) WRAP(Set##Type##ArrayRegion) WRAP(Get##Type##ArrayElements) \
  WRAP_AS(Release##Type##ArrayElements, kAllowedWithException)
  MINISPOT_JNI_PRIMITIVES(WRAP_FAMILY)
  WRAP_CALLS(Object, jobject)
  WRAP_CALLS(Void, void)
  WRAP_FORMS(NewObject, kOrdinaryCall, jobject, jclass)

  WRAP(GetVersion) WRAP(GetJavaVM) WRAP(FindClass) WRAP(GetSuperclass) WRAP(IsAssignableFrom) WRAP(GetModule)
  WRAP(GetMethodID) WRAP(GetStaticMethodID) WRAP(GetFieldID) WRAP(GetStaticFieldID) WRAP(FromReflectedMethod)
  WRAP(FromReflectedField) WRAP(ToReflectedMethod) WRAP(ToReflectedField) WRAP(RegisterNatives) WRAP(UnregisterNatives)
  WRAP(AllocObject) WRAP(GetObjectClass) WRAP(GetObjectField) WRAP(GetStaticObjectField) WRAP(Throw) WRAP(ThrowNew)
  WRAP(NewString) WRAP(NewStringUTF) WRAP(GetStringLength) WRAP(GetStringUTFLength) WRAP(GetStringChars)
  WRAP(GetStringUTFChars) WRAP(GetStringRegion) WRAP(GetStringUTFRegion) WRAP(GetArrayLength)
  WRAP(GetObjectArrayElement) WRAP(MonitorEnter) WRAP(NewDirectByteBuffer)
  WRAP_AS(DefineClass, kTakesNull) WRAP_AS(IsInstanceOf, kTakesNull) WRAP_AS(SetObjectField, kTakesNull)
  WRAP_AS(SetStaticObjectField, kTakesNull) WRAP_AS(NewObjectArray, kTakesNull) WRAP_AS(NewLocalRef, kTakesNull)
  WRAP_AS(SetObjectArrayElement, kTakesNull) WRAP_AS(NewGlobalRef, kTakesNull) WRAP_AS(NewWeakGlobalRef, kTakesNull)
  WRAP_AS(GetDirectBufferAddress, kTakesNull) WRAP_AS(GetDirectBufferCapacity, kTakesNull)
  WRAP_AS(EnsureLocalCapacity, kSetsCapacity) WRAP_AS(PushLocalFrame, kSetsCapacity | kAllowedWithException)

  constexpr int kCleansUp = kAllowedWithException | kTakesNull;
  WRAP_AS(PopLocalFrame, kCleansUp) WRAP_AS(DeleteLocalRef, kCleansUp) WRAP_AS(DeleteGlobalRef, kCleansUp)
  WRAP_AS(DeleteWeakGlobalRef, kCleansUp) WRAP_AS(IsSameObject, kCleansUp) WRAP_AS(MonitorExit, kAllowedWithException)
  WRAP_AS(ReleaseStringChars, kAllowedWithException) WRAP_AS(ReleaseStringUTFChars, kAllowedWithException)
  WRAP_AS(ExceptionCheck, kAsksForException | kAllowedInCriticalRegion) WRAP_AS(ExceptionOccurred, kAsksForException)
  WRAP_AS(ExceptionClear, kAsksForException) WRAP_AS(ExceptionDescribe, kAsksForException)
  WRAP_AS(GetPrimitiveArrayCritical, kAllowedInCriticalRegion) WRAP_AS(GetStringCritical, kAllowedInCriticalRegion)
  WRAP_AS(ReleasePrimitiveArrayCritical, kAllowedInCriticalRegion | kAllowedWithException)
  WRAP_AS(ReleaseStringCritical, kAllowedInCriticalRegion | kAllowedWithException)
#undef WRAP_FAMILY
#undef WRAP_CALLS
#undef WRAP_FORMS
#undef WRAP
#undef WRAP_AS
}
// clang-format on

}  // namespace minispot
