#include <jni.h>

JNIEXPORT jint JNICALL Java_VirtualJni_version(JNIEnv* env, jclass class) { return (*env)->GetVersion(env); }

JNIEXPORT jboolean JNICALL Java_VirtualJni_isVirtual(JNIEnv* env, jclass class, jobject thread) {
  return (*env)->IsVirtualThread(env, thread);
}

JNIEXPORT void JNICALL Java_VirtualJni_lock(JNIEnv* env, jclass class, jobject object) { (*env)->MonitorEnter(env, object); }

JNIEXPORT jint JNICALL Java_VirtualJni_unlock(JNIEnv* env, jclass class, jobject object) {
  return (*env)->MonitorExit(env, object);
}

JNIEXPORT jobject JNICALL Java_VirtualJni_callBack(JNIEnv* env, jclass class, jobject kept) {
  (*env)->CallStaticVoidMethod(env, class, (*env)->GetStaticMethodID(env, class, "pause", "()V"));
  return kept;
}
