// The agent of NativeAgent. With the options "all,events" it reports what concerns the class Watched.
#define _GNU_SOURCE
#include <stdatomic.h>

#include "agent_support.h"

static atomic_int has_seen_contention, has_seen_compiled_method, has_seen_stub, open_collections, collections;

static int phase(void) {
  jvmtiPhase now;
  CALL(GetPhase, &now);
  return now;
}

static void JNICALL on_start(jvmtiEnv* env, JNIEnv* jni) {
  void* stored;
  CALL(SetThreadLocalStorage, NULL, "its storage");
  CALL(GetThreadLocalStorage, NULL, &stored);
  say("start, in phase %d, with %s", phase(), or_none(stored));
}
static void JNICALL on_init(jvmtiEnv* env, JNIEnv* jni, jthread thread) { say("init on %s, in phase %d", name_of_thread(thread), phase()); }
static void JNICALL on_death(jvmtiEnv* env, JNIEnv* jni) { say("death; collections: %d open, any %d", open_collections, collections > 0); }

static void report_thread(const char* what, jthread thread) {
  if (phase() == JVMTI_PHASE_LIVE && strstr(name_of_thread(thread), "watched") != NULL) say("%s %s", name_of_thread(thread), what);
}
static void JNICALL on_thread_start(jvmtiEnv* env, JNIEnv* jni, jthread thread) { report_thread("starts", thread); }
static void JNICALL on_thread_end(jvmtiEnv* env, JNIEnv* jni, jthread thread) { report_thread("ends", thread); }

static void JNICALL on_bytes(jvmtiEnv* env, JNIEnv* jni, jclass redefined, jobject loader, const char* name, jobject domain,
                             jint length, const unsigned char* bytes, jint* new_length, unsigned char** new_bytes) {
  if (name == NULL || strcmp(name, "Watched$Greeting") != 0) return;
  say("bytes of %s, with a loader %d and a domain %d", name, loader != NULL, domain != NULL);
  CALL(Allocate, *new_length = length, new_bytes);
  memcpy(memmem(memcpy(*new_bytes, bytes, length), length, "before", 6), "after!", 6);
}

static void report_class(const char* what, jclass type) {
  jint status;
  CALL(GetClassStatus, type, &status);
  if (strcmp(signature_of(type), "LWatched$Greeting;") == 0) say("%s, with status %d", what, status);
}
static void JNICALL on_load(jvmtiEnv* env, JNIEnv* jni, jthread thread, jclass type) { report_class("loaded", type); }
static void JNICALL on_prepare(jvmtiEnv* env, JNIEnv* jni, jthread thread, jclass type) { report_class("prepared", type); }

JNIEXPORT jint JNICALL Java_Watched_answer(JNIEnv* jni, jclass self) { return 1; }
static jint JNICALL better_answer(JNIEnv* jni, jclass self) { return 42; }

static void JNICALL on_bind(jvmtiEnv* env, JNIEnv* jni, jthread thread, jmethodID method, void* address, void** new_address) {
  if (address == (void*)Java_Watched_answer) *new_address = (void*)better_answer;
}

JNIEXPORT void JNICALL Java_Watched_watchOnly(JNIEnv* jni, jclass self, jthread thread) {
  for (jvmtiEvent event = JVMTI_EVENT_MONITOR_WAIT; event <= JVMTI_EVENT_MONITOR_CONTENDED_ENTERED; event++)
    CALL(SetEventNotificationMode, JVMTI_ENABLE, event, thread);
}

JNIEXPORT jboolean JNICALL Java_Watched_hasSeenContention(JNIEnv* jni, jclass self) { return has_seen_contention; }
JNIEXPORT jboolean JNICALL Java_Watched_hasSeenCode(JNIEnv* jni, jclass self) { return has_seen_compiled_method && has_seen_stub; }

static int is_the_lock(JNIEnv* jni, jobject object) { return strcmp(signature_of((*jni)->GetObjectClass(jni, object)), "Ljava/lang/Object;") == 0; }

static void JNICALL on_contention(jvmtiEnv* env, JNIEnv* jni, jthread thread, jobject object) {
  if (!is_the_lock(jni, object)) return;
  jint owned;
  jobject* monitors;
  CALL(GetOwnedMonitorInfo, thread, &owned, &monitors);
  report_thread(owned == 0 ? "contends" : "has the lock already", thread);
  has_seen_contention = 1;
}
static void JNICALL on_entry(jvmtiEnv* env, JNIEnv* jni, jthread thread, jobject object) {
  if (is_the_lock(jni, object)) report_thread("enters", thread);
}
static void JNICALL on_wait(jvmtiEnv* env, JNIEnv* jni, jthread thread, jobject object, jlong timeout) { say("waits for %ld ms", (long)timeout); }
static void JNICALL on_waited(jvmtiEnv* env, JNIEnv* jni, jthread thread, jobject object, jboolean timed_out) { say("timed out %d", timed_out); }

static void JNICALL on_collection(jvmtiEnv* env) { open_collections++; }
static void JNICALL on_collected(jvmtiEnv* env) {
  open_collections--;
  collections++;
}

static void JNICALL on_exhaustion(jvmtiEnv* env, JNIEnv* jni, jint flags, const void* reserved, const char* description) {
  say("exhausted %d: %s", flags, description);
}

static void JNICALL on_compiled(jvmtiEnv* env, jmethodID method, jint size, const void* code, jint map_length,
                                const jvmtiAddrLocationMap* map, const void* info) {
  char* name;
  if (TRY(GetMethodName, method, &name, NULL, NULL) == JVMTI_ERROR_NONE && strcmp(name, "hot") == 0) has_seen_compiled_method = size > 0;
}
static void JNICALL on_stub(jvmtiEnv* env, const char* name, const void* code, jint size) { has_seen_stub = 1; }

static void watch_everything(void) {
  static const jvmtiEvent events[] = {
      JVMTI_EVENT_VM_START, JVMTI_EVENT_THREAD_START, JVMTI_EVENT_THREAD_END, JVMTI_EVENT_CLASS_FILE_LOAD_HOOK,
      JVMTI_EVENT_CLASS_LOAD, JVMTI_EVENT_CLASS_PREPARE, JVMTI_EVENT_NATIVE_METHOD_BIND, JVMTI_EVENT_GARBAGE_COLLECTION_START,
      JVMTI_EVENT_GARBAGE_COLLECTION_FINISH, JVMTI_EVENT_RESOURCE_EXHAUSTED, JVMTI_EVENT_COMPILED_METHOD_LOAD,
      JVMTI_EVENT_DYNAMIC_CODE_GENERATED};
  for (size_t i = 0; i < sizeof(events) / sizeof(events[0]); i++) enable(events[i]);
  char* colour;
  CALL(GetSystemProperty, "colour", &colour);
  say("the colour was %s", colour);
  CALL(SetSystemProperty, "colour", "blue");
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM* vm, char* options, void* reserved) {
  connect_to(vm, (jvmtiCapabilities){.can_generate_monitor_events = 1, .can_generate_native_method_bind_events = 1,
                                     .can_generate_garbage_collection_events = 1, .can_generate_compiled_method_load_events = 1,
                                     .can_generate_resource_exhaustion_heap_events = 1, .can_get_owned_monitor_info = 1,
                                     .can_generate_early_vmstart = 1});
  say("loaded with %s, in phase %d", or_none(options), phase());
  if (options != NULL && strcmp(options, "refuse") == 0) return JNI_ERR;
  jint count;
  jthread* threads;
  SHOW_ERROR(GetAllThreads, &count, &threads);
  jvmtiEventCallbacks callbacks = {
      .VMStart = on_start, .VMInit = on_init, .VMDeath = on_death, .ThreadStart = on_thread_start, .ThreadEnd = on_thread_end,
      .ClassFileLoadHook = on_bytes, .ClassLoad = on_load, .ClassPrepare = on_prepare, .NativeMethodBind = on_bind,
      .MonitorContendedEnter = on_contention, .MonitorContendedEntered = on_entry, .MonitorWait = on_wait, .MonitorWaited = on_waited,
      .GarbageCollectionStart = on_collection, .GarbageCollectionFinish = on_collected, .ResourceExhausted = on_exhaustion,
      .CompiledMethodLoad = on_compiled, .DynamicCodeGenerated = on_stub};
  CALL(SetEventCallbacks, &callbacks, sizeof(callbacks));
  enable(JVMTI_EVENT_VM_INIT);
  enable(JVMTI_EVENT_VM_DEATH);
  if (options != NULL && strcmp(options, "all,events") == 0) watch_everything();
  return JNI_OK;
}

JNIEXPORT void JNICALL Agent_OnUnload(JavaVM* vm) { say("unloaded, in phase %d", phase()); }
