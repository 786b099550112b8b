// The natives of DeletedReferences.java.
#include <jni.h>
#include <pthread.h>
#include <stdlib.h>

#define JNI(function, ...) (*env)->function(env __VA_OPT__(, ) __VA_ARGS__)
#define NATIVE(type, name, ...) JNIEXPORT type Java_DeletedReferences_##name(JNIEnv* env, jclass self, ##__VA_ARGS__)

enum { kMostNoted = 1 << 20, kFewSlots = 5000 };

static JavaVM* vm;
static jclass main_class;
static pthread_key_t key;
static jobject noted[kMostNoted];
static int noted_count;

static jobject note(jobject reference) { return noted[noted_count++] = reference; }

static int compare(const void* a, const void* b) {
  const jobject first = *(const jobject*)a, second = *(const jobject*)b;
  return (first > second) - (first < second);
}

static jboolean were_few_slots_noted(void) {
  qsort(noted, noted_count, sizeof(jobject), compare);
  int different = 0;
  for (int i = 1; i < noted_count; i++) different += noted[i] != noted[i - 1];
  noted_count = 0;
  return different < kFewSlots;
}

static jobject call_back(JNIEnv* env) {
  return JNI(CallStaticObjectMethod, main_class,
             JNI(GetStaticMethodID, main_class, "callback", "()Ljava/lang/Object;"));
}

NATIVE(jboolean, throughFrames, jobject object, jint rounds) {
  for (int i = 0; i < rounds; i++) {
    JNI(PushLocalFrame, 4);
    jobject result = note(JNI(PopLocalFrame, JNI(NewLocalRef, object)));
    JNI(DeleteLocalRef, result);
  }
  return were_few_slots_noted();
}

NATIVE(jboolean, throughCallbacks, jint rounds) {
  for (int i = 0; i < rounds; i++) JNI(DeleteLocalRef, note(call_back(env)));
  return were_few_slots_noted();
}

NATIVE(jboolean, deletingFromInnerFrames, jobject object, jint rounds) {
  jobject cursor = JNI(NewLocalRef, object);
  for (int i = 0; i < rounds; i++) {
    JNI(PushLocalFrame, 4);
    jobject next = JNI(NewLocalRef, cursor);
    JNI(DeleteLocalRef, cursor);
    JNI(NewLocalRef, next);
    cursor = note(JNI(PopLocalFrame, next));
  }
  return were_few_slots_noted() && JNI(IsSameObject, cursor, object);
}

NATIVE(jboolean, oldestFirst, jobject object, jint rounds) {
  enum { kWindow = 100 };
  jobject window[kWindow] = {0};
  JNI(EnsureLocalCapacity, kWindow);
  for (int i = 0; i < rounds; i++) {
    JNI(DeleteLocalRef, window[i % kWindow]);
    window[i % kWindow] = note(JNI(NewLocalRef, object));
  }
  return were_few_slots_noted();
}

NATIVE(jboolean, globalAndWeak, jobject object, jint rounds) {
  for (int i = 0; i < rounds; i++) {
    JNI(DeleteGlobalRef, note(JNI(NewGlobalRef, object)));
    JNI(DeleteWeakGlobalRef, note(JNI(NewWeakGlobalRef, object)));
  }
  return were_few_slots_noted();
}

NATIVE(void, abandonFrames, jobject object) {
  JNI(DeleteLocalRef, JNI(NewLocalRef, object));
  JNI(PushLocalFrame, 1);
  JNI(NewLocalRef, object);
}

NATIVE(jboolean, keepsEveryOther, jobjectArray objects) {
  const int count = JNI(GetArrayLength, objects);
  jobject(*references)[3] = calloc(count, sizeof(*references));
  JNI(EnsureLocalCapacity, count);
  for (int i = 0; i < count; i++) {
    jobject local = references[i][0] = JNI(GetObjectArrayElement, objects, i);
    references[i][1] = JNI(NewGlobalRef, local);
    references[i][2] = JNI(NewWeakGlobalRef, local);
    if (i % 2 == 0) continue;
    JNI(DeleteLocalRef, references[i - 1][0]);
    JNI(DeleteGlobalRef, references[i - 1][1]);
    JNI(DeleteWeakGlobalRef, references[i - 1][2]);
  }
  JNI(CallStaticVoidMethod, self, JNI(GetStaticMethodID, self, "collect", "()V"));
  jboolean are_right = JNI_TRUE;
  for (int i = 1; i < count; i += 2) {
    jobject expected = JNI(GetObjectArrayElement, objects, i);
    for (int kind = 0; kind < 3; kind++) {
      are_right &= JNI(IsSameObject, references[i][kind], expected);
      are_right &= (int)JNI(GetObjectRefType, references[i][kind]) == JNILocalRefType + kind;
    }
  }
  free(references);
  return are_right;
}

static void at_thread_exit(void* env) {
  call_back(env);
  (*vm)->DetachCurrentThread(vm);
}

static void* work(void* unused) {
  JNIEnv* env;
  (*vm)->AttachCurrentThread(vm, (void**)&env, NULL);
  pthread_setspecific(key, env);
  JNI(DeleteLocalRef, call_back(env));
  return NULL;
}

NATIVE(void, fromKeyDestructor) {
  pthread_t worker;
  pthread_create(&worker, NULL, work, NULL);
  pthread_join(worker, NULL);
}

JNIEXPORT jint JNI_OnLoad(JavaVM* loading_vm, void* reserved) {
  JNIEnv* env;
  vm = loading_vm;
  (*vm)->GetEnv(vm, (void**)&env, JNI_VERSION_1_8);
  main_class = JNI(NewGlobalRef, JNI(FindClass, "DeletedReferences"));
  pthread_key_create(&key, at_thread_exit);
  return JNI_VERSION_1_8;
}
