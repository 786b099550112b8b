// The native half of Introspection.
#include "agent_support.h"

#define NATIVE(result, name, ...) JNIEXPORT result JNICALL Java_Introspection_##name(JNIEnv* jni, jclass self, ##__VA_ARGS__)

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM* vm, void* reserved) {
  connect_to(vm, (jvmtiCapabilities){.can_get_source_file_name = 1, .can_get_line_numbers = 1, .can_get_bytecodes = 1,
                                     .can_get_constant_pool = 1, .can_get_monitor_info = 1, .can_signal_thread = 1,
                                     .can_get_thread_cpu_time = 1, .can_get_current_thread_cpu_time = 1});
  return JNI_VERSION_10;
}

static int by_name(const void* a, const void* b) { return strcmp(name_of_method(*(jmethodID*)a), name_of_method(*(jmethodID*)b)); }

static void describe_method(jmethodID method) {
  char *name, *descriptor, *generic;
  jint modifiers, locals = -1, slots = -1, length = -1, line_count = 0;
  jlocation first = -2, last = -2;
  unsigned char* code;
  jvmtiLineNumberEntry* lines;
  CALL(GetMethodName, method, &name, &descriptor, &generic);
  CALL(GetMethodModifiers, method, &modifiers);
  TRY(GetArgumentsSize, method, &slots);
  TRY(GetMethodLocation, method, &first, &last);
  if (first == 0) CALL(GetMaxLocals, method, &locals);
  if (first == 0) CALL(GetBytecodes, method, &length, &code);
  jvmtiError of_lines = TRY(GetLineNumberTable, method, &line_count, &lines);
  say("  %s%s %s %#x, %d slots, %d locals, %ld to %ld of %d bytes, %s", name, descriptor, or_none(generic), modifiers, slots,
      locals, (long)first, (long)last, length, error_name(of_lines));
  for (int i = 0; i < line_count; i++) say("    line %d: opcode %d", lines[i].line_number, code[lines[i].start_location]);
}

static void describe_field(jclass type, jfieldID field) {
  char *name, *descriptor, *generic;
  jint modifiers;
  jclass holder;
  CALL(GetFieldName, type, field, &name, &descriptor, &generic);
  CALL(GetFieldModifiers, type, field, &modifiers);
  CALL(GetFieldDeclaringClass, type, field, &holder);
  say("  %s %s %s %#x of %s", name, descriptor, or_none(generic), modifiers & 0xff, signature_of(holder));
}

NATIVE(void, describeClass, jclass type) {
  char *signature, *generic, *source = NULL;
  jint status, modifiers, minor = -1, major = -1, count = 0, pool_count = 0, pool_bytes = 0;
  jboolean is_modifiable;
  unsigned char* pool;
  CALL(GetClassSignature, type, &signature, &generic);
  CALL(GetClassStatus, type, &status);
  CALL(GetClassModifiers, type, &modifiers);
  CALL(IsModifiableClass, type, &is_modifiable);
  TRY(GetSourceFileName, type, &source);
  TRY(GetClassVersionNumbers, type, &minor, &major);
  TRY(GetConstantPool, type, &pool_count, &pool_bytes, &pool);
  say("%s %s: status %d, %#x, modifiable %d, from %s, version %d.%d, %d constants in %d bytes", signature, or_none(generic),
      status, status == JVMTI_CLASS_STATUS_ARRAY ? 0 : modifiers, is_modifiable, or_none(source), major, minor, pool_count, pool_bytes);
  jmethodID* methods;
  jfieldID* fields;
  jclass* interfaces;
  SHOW_ERROR(GetClassMethods, type, &count, &methods);
  if (count > 0) qsort(methods, count, sizeof(jmethodID), by_name);
  for (int i = 0; i < count; i++) describe_method(methods[i]);
  if (TRY(GetClassFields, type, &count, &fields) != JVMTI_ERROR_NONE) return;
  for (int i = 0; i < count; i++) describe_field(type, fields[i]);
  CALL(GetImplementedInterfaces, type, &count, &interfaces);
  for (int i = 0; i < count; i++) say("  implements %s", signature_of(interfaces[i]));
}

static const char* name_of_group(jthreadGroup group) {
  jvmtiThreadGroupInfo info = {.name = "-"};
  if (group != NULL) CALL(GetThreadGroupInfo, group, &info);
  return info.name;
}

NATIVE(void, describeThread, jthread thread) {
  jvmtiThreadInfo info;
  jint state;
  CALL(GetThreadInfo, thread, &info);
  CALL(GetThreadState, thread, &state);
  say("%s: state %#x, priority %d, daemon %d, in %s", info.name, state, info.priority, info.is_daemon,
      state == JVMTI_THREAD_STATE_TERMINATED ? "none" : name_of_group(info.thread_group));
}

NATIVE(void, describeGroup, jthreadGroup group) {
  jint thread_count, group_count, top_count;
  jthread* threads;
  jthreadGroup *groups, *tops;
  CALL(GetThreadGroupChildren, group, &thread_count, &threads, &group_count, &groups);
  CALL(GetTopThreadGroups, &top_count, &tops);
  say("%s, under %s, has %d thread, %s, and %d group, %s", name_of_group(group), name_of_group(tops[0]), thread_count,
      name_of_thread(threads[0]), group_count, name_of_group(groups[0]));
}

NATIVE(void, describeMonitor, jobject object) {
  jvmtiMonitorUsage usage;
  CALL(GetObjectMonitorUsage, object, &usage);
  say("held by %s %d times; %d wait, %d for a notification", usage.owner != NULL ? name_of_thread(usage.owner) : "nobody",
      usage.entry_count, usage.waiter_count, usage.notify_waiter_count);
}

NATIVE(void, interrupt, jthread thread) { CALL(InterruptThread, thread); }
NATIVE(void, stop, jthread thread, jobject throwable) { CALL(StopThread, thread, throwable); }

static jrawMonitorID meeting;
static int has_met;

static void JNICALL meet(jvmtiEnv* env, JNIEnv* jni, void* word) {
  CALL(RawMonitorEnter, meeting);
  say("%s says %s", name_of_thread(NULL), (char*)word);
  has_met = 1;
  CALL(RawMonitorNotifyAll, meeting);
  while (1) TRY(RawMonitorWait, meeting, 0);
}

NATIVE(void, runAgentThread, jthread thread) {
  CALL(CreateRawMonitor, "meeting", &meeting);
  SHOW_ERROR(RawMonitorExit, meeting);
  CALL(RawMonitorEnter, meeting);
  CALL(RawMonitorEnter, meeting);
  CALL(RawMonitorWait, meeting, 1);
  CALL(InterruptThread, (*jni)->CallStaticObjectMethod(jni, (*jni)->GetObjectClass(jni, thread),
      (*jni)->GetStaticMethodID(jni, (*jni)->GetObjectClass(jni, thread), "currentThread", "()Ljava/lang/Thread;")));
  SHOW_ERROR(RawMonitorWait, meeting, 0);
  SHOW_ERROR(RunAgentThread, thread, meet, NULL, 11);
  CALL(RunAgentThread, thread, meet, "hello", 7);
  while (!has_met) CALL(RawMonitorWait, meeting, 0);
  CALL(RawMonitorExit, meeting);
  CALL(RawMonitorExit, meeting);
  void* stored;
  CALL(SetThreadLocalStorage, thread, "kept");
  CALL(GetThreadLocalStorage, thread, &stored);
  say("it has %s", (char*)stored);
}

NATIVE(jboolean, isListed, jclass type, jobject loader) {
  jint count;
  jclass* classes;
  CALL(GetClassLoaderClasses, loader, &count, &classes);
  while (count > 0 && !(*jni)->IsSameObject(jni, type, classes[count - 1])) count--;
  return count > 0;
}

NATIVE(jobjectArray, modules) {
  jint count;
  jobject* modules;
  CALL(GetAllModules, &count, &modules);
  jobjectArray array = (*jni)->NewObjectArray(jni, count, (*jni)->GetObjectClass(jni, modules[0]), NULL);
  for (int i = 0; i < count; i++) (*jni)->SetObjectArrayElement(jni, array, i, modules[i]);
  return array;
}

NATIVE(void, open, jobject module, jstring name, jobject reader) {
  const char* package = (*jni)->GetStringUTFChars(jni, name, NULL);
  SHOW_ERROR(AddModuleOpens, module, package, reader);
}

NATIVE(jlongArray, cpuTimes) {
  jlong times[2];
  CALL(GetCurrentThreadCpuTime, &times[0]);
  CALL(GetThreadCpuTime, NULL, &times[1]);
  jlongArray array = (*jni)->NewLongArray(jni, 2);
  (*jni)->SetLongArrayRegion(jni, array, 0, 2, times);
  return array;
}

NATIVE(void, misuse, jobject plain, jthread unstarted) {
  jint number;
  jlong tag;
  char* text;
  void* stored;
  unsigned char* memory;
  jvmtiThreadGroupInfo group;
  SHOW_ERROR(GetClassStatus, plain, &number);
  SHOW_ERROR(GetClassStatus, NULL, &number);
  SHOW_ERROR(GetClassStatus, self, NULL);
  SHOW_ERROR(GetMethodModifiers, NULL, &number);
  SHOW_ERROR(GetFieldModifiers, self, NULL, &number);
  SHOW_ERROR(GetThreadState, plain, &number);
  SHOW_ERROR(GetThreadLocalStorage, unstarted, &stored);
  SHOW_ERROR(GetThreadGroupInfo, NULL, &group);
  SHOW_ERROR(GetObjectHashCode, NULL, &number);
  SHOW_ERROR(GetTag, plain, &tag);
  SHOW_ERROR(Allocate, -1, &memory);
  SHOW_ERROR(RawMonitorEnter, NULL);
  SHOW_ERROR(SetSystemProperty, "java.class.path", "");
  SHOW_ERROR(GetSystemProperty, "no.such.property", &text);
  SHOW_ERROR(AddToBootstrapClassLoaderSearch, "no such.jar");
  SHOW_ERROR(SetEventNotificationMode, JVMTI_ENABLE, 7, NULL);
  SHOW_ERROR(SetEventNotificationMode, JVMTI_ENABLE, JVMTI_EVENT_OBJECT_FREE, NULL);
}

NATIVE(jlong, methodIdOf, jclass type) { return (jlong)(*jni)->GetMethodID(jni, type, "<init>", "()V"); }

NATIVE(void, describeMethodId, jlong id) {
  jint modifiers;
  SHOW_ERROR(GetMethodModifiers, (jmethodID)id, &modifiers);
}

static jint version_calls;
static jint JNICALL count_call(JNIEnv* jni) { return ++version_calls; }

NATIVE(jint, countCallsOfGetVersion) {
  jniNativeInterface *usual, *changed;
  CALL(GetJNIFunctionTable, &usual);
  CALL(GetJNIFunctionTable, &changed);
  changed->GetVersion = count_call;
  CALL(SetJNIFunctionTable, changed);
  (*jni)->GetVersion(jni);
  CALL(SetJNIFunctionTable, usual);
  (*jni)->GetVersion(jni);
  return version_calls;
}
