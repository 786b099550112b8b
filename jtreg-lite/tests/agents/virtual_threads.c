// The native half of ObservedVirtualThreads. What a thread stores goes with it from one carrier to the next.
#include "agent_support.h"

static int is_waiter(jthread thread) { return strcmp(name_of_thread(thread), "waiter") == 0; }

static void JNICALL on_start(jvmtiEnv* env, JNIEnv* jni, jthread thread) {
  if (!is_waiter(thread)) return;
  say("starts");
  CALL(SetThreadLocalStorage, NULL, "its word");
  CALL(SetEventNotificationMode, JVMTI_ENABLE, JVMTI_EVENT_MONITOR_WAITED, thread);
}

static void JNICALL on_waited(jvmtiEnv* env, JNIEnv* jni, jthread thread, jobject object, jboolean timed_out) {
  say("has waited on %s, timed out %d", signature_of((*jni)->GetObjectClass(jni, object)), timed_out);
}

static void JNICALL on_end(jvmtiEnv* env, JNIEnv* jni, jthread thread) {
  void* stored;
  CALL(GetThreadLocalStorage, thread, &stored);
  if (is_waiter(thread)) say("ends with %s", (char*)stored);
}

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM* vm, void* reserved) {
  connect_to(vm, (jvmtiCapabilities){.can_support_virtual_threads = 1, .can_generate_monitor_events = 1});
  jvmtiEventCallbacks callbacks = {.VirtualThreadStart = on_start, .VirtualThreadEnd = on_end, .MonitorWaited = on_waited};
  CALL(SetEventCallbacks, &callbacks, sizeof(callbacks));
  enable(JVMTI_EVENT_VIRTUAL_THREAD_START);
  enable(JVMTI_EVENT_VIRTUAL_THREAD_END);
  return JNI_VERSION_10;
}

JNIEXPORT void JNICALL Java_ObservedVirtualThreads_describe(JNIEnv* jni, jclass self, jthread thread) {
  jvmtiThreadInfo info;
  jvmtiThreadGroupInfo group = {.name = "no group"};
  jint state;
  CALL(GetThreadState, thread, &state);
  CALL(GetThreadInfo, thread, &info);
  if (info.thread_group != NULL) CALL(GetThreadGroupInfo, info.thread_group, &group);
  say("state %#x, priority %d, daemon %d, in %s", state & JVMTI_JAVA_LANG_THREAD_STATE_MASK, info.priority, info.is_daemon, group.name);
}
