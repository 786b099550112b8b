// JNI's functions for throwing and catching. Those that look at the pending exception do without the adapter, which
// would set it aside.
#include <cstdio>

#include <csignal>

#include "base/print.h"
#include "jdk/jni/function_table.h"
#include "jdk/native_adapter.h"
#include "runtime/calls.h"
#include "runtime/classes/known_fields.h"
#include "runtime/classes/member_lookup.h"
#include "runtime/classes/strings.h"

namespace minispot {
namespace {

jint throw_existing(JavaThread& thread, Object* throwable) {
  thread.pending_exception = encode(non_null(thread, throwable));
  return JNI_OK;
}

jint throw_with_message(JavaThread& thread, Class& klass, const char* message) {
  std::string_view constructor = message == nullptr ? "()V" : "(Ljava/lang/String;)V";
  CallLink link;
  LinkError error;
  if (!link_call(&thread, {&klass, "<init>", constructor, nullptr}, PoolUse::InvokeSpecial, link, error)) {
    error.raise(thread);
  }
  if (!klass.is_instantiable()) throw_new(thread, KnownClass::InstantiationException, klass.java_name());
  Object* throwable = message == nullptr ? construct(thread, klass, constructor)
                                         : construct(thread, klass, constructor, {new_string(thread, message)});
  return throw_existing(thread, throwable);
}

jboolean exception_check(JNIEnv* env) { return JavaThread::of_jni_env(env).has_pending_exception(); }

jthrowable exception_occurred(JNIEnv* env) {
  JavaThread& thread = JavaThread::of_jni_env(env);
  RunningScope running(thread);
  return static_cast<jthrowable>(new_local_reference(thread, decode(thread.pending_exception)));
}

void exception_clear(JNIEnv* env) {
  JavaThread& thread = JavaThread::of_jni_env(env);
  RunningScope running(thread);
  thread.pending_exception = 0;
}

bool is_thread_death(const Class& klass) {
  return klass.name == "java/lang/ThreadDeath" || (klass.super != nullptr && is_thread_death(*klass.super));
}

void exception_describe(JNIEnv* env) {
  JavaThread& thread = JavaThread::of_jni_env(env);
  if (!thread.has_pending_exception()) return;
  RunningScope running(thread);
  if (is_thread_death(*decode(thread.pending_exception)->klass())) {
    thread.pending_exception = 0;
    return;
  }
  std::string name = string_to_utf8(thread.running_object()->get_ref(known_fields.Thread_name));
  print_to(stderr, "Exception in thread \"{}\" ", name);
  try {
    call_virtual(thread, "printStackTrace", "()V", {take_pending_exception(thread)});
  } catch (const JavaException&) {
    print_to(stderr, ". Uncaught exception of type {}.\n", take_pending_exception(thread)->klass()->java_name());
  }
}

// The fault is the library's, such as a Java agent that throws, so there is no report of a crash.
void abort_with_message(JNIEnv* /*env*/, const char* message) {
  print_to(stdout, "FATAL ERROR in native method: {}\n", message);
  std::fflush(stdout);
  std::signal(SIGABRT, SIG_DFL);
  std::abort();
}

}  // namespace

void add_exception_functions(JNINativeInterface_& table) {
  table.Throw = jni<throw_existing>;
  table.ThrowNew = jni<throw_with_message>;
  table.ExceptionCheck = exception_check;
  table.ExceptionOccurred = exception_occurred;
  table.ExceptionClear = exception_clear;
  table.ExceptionDescribe = exception_describe;
  table.FatalError = abort_with_message;
}

}  // namespace minispot
