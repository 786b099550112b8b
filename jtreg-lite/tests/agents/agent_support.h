// What the native halves of these tests share.
#include <jvmti.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static jvmtiEnv* jvmti;

#define TRY(function, ...) (*jvmti)->function(jvmti, ##__VA_ARGS__)
#define CALL(function, ...) require_success(#function, TRY(function, ##__VA_ARGS__))
#define SHOW_ERROR(function, ...) say("%s(%s): %s", #function, #__VA_ARGS__, error_name(TRY(function, ##__VA_ARGS__)))

static inline void say(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vprintf(format, arguments);
  va_end(arguments);
  putchar('\n');
  fflush(stdout);
}

static inline const char* error_name(jvmtiError error) {
  char* name = "no such error";
  TRY(GetErrorName, error, &name);
  return name;
}

static inline void require_success(const char* function, jvmtiError error) {
  if (error == JVMTI_ERROR_NONE) return;
  say("%s failed: %s", function, error_name(error));
  exit(2);
}

static inline const char* or_none(const char* text) { return text != NULL ? text : "-"; }

static inline const char* signature_of(jclass type) {
  char* signature;
  CALL(GetClassSignature, type, &signature, NULL);
  return signature;
}

static inline const char* name_of_thread(jthread thread) {
  jvmtiThreadInfo info;
  CALL(GetThreadInfo, thread, &info);
  return info.name;
}

static inline const char* name_of_method(jmethodID method) {
  char* name;
  CALL(GetMethodName, method, &name, NULL, NULL);
  return name;
}

static inline void connect_to(JavaVM* vm, jvmtiCapabilities capabilities) {
  if ((*vm)->GetEnv(vm, (void**)&jvmti, JVMTI_VERSION) != JNI_OK) exit(3);
  CALL(AddCapabilities, &capabilities);
}

static inline void enable(jvmtiEvent event) { CALL(SetEventNotificationMode, JVMTI_ENABLE, event, NULL); }
