// The natives of Soak.java.
#include <jni.h>
#include <malloc.h>
#include <pthread.h>

#define JNI(function, ...) (*env)->function(env __VA_OPT__(, ) __VA_ARGS__)

enum { kBatch = 2000 };

static void make_and_delete_references(JNIEnv* env) {
  jobject globals[kBatch], weaks[kBatch];
  for (int i = 0; i < kBatch; i++) {
    JNI(PushLocalFrame, 1);
    jobject local = JNI(PopLocalFrame, JNI(NewStringUTF, "text"));
    globals[i] = JNI(NewGlobalRef, local);
    weaks[i] = JNI(NewWeakGlobalRef, local);
    JNI(DeleteLocalRef, local);
  }
  for (int i = 0; i < kBatch; i++) {
    JNI(DeleteGlobalRef, globals[i]);
    JNI(DeleteWeakGlobalRef, weaks[i]);
  }
}

static void* attach_and_work(void* argument) {
  JavaVM* vm = argument;
  JNIEnv* env;
  (*vm)->AttachCurrentThread(vm, (void**)&env, NULL);
  make_and_delete_references(env);
  (*vm)->DetachCurrentThread(vm);
  return NULL;
}

JNIEXPORT void Java_Soak_churnReferences(JNIEnv* env, jclass self) {
  make_and_delete_references(env);
  JavaVM* vm;
  JNI(GetJavaVM, &vm);
  pthread_t worker;
  if (pthread_create(&worker, NULL, attach_and_work, vm) == 0) pthread_join(worker, NULL);
}

// Also gives the free part back to the system, so that it does not count as resident.
JNIEXPORT jlong Java_Soak_bytesFromMalloc(JNIEnv* env, jclass self) {
  malloc_trim(0);
  const struct mallinfo2 usage = mallinfo2();
  return usage.uordblks + usage.hblkhd;
}
