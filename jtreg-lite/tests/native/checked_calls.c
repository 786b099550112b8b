// The natives of CheckedCalls.java. All but the first make one mistake.
#include <jni.h>

enum { MANY_LOCALS = 100 };

static jint twice(JNIEnv* env, jclass klass, jint x) {
  return (*env)->CallStaticIntMethod(env, klass, (*env)->GetStaticMethodID(env, klass, "twice", "(I)I"), x);
}

static void make_locals(JNIEnv* env) {
  for (int i = 0; i < MANY_LOCALS; i++) (*env)->NewStringUTF(env, "local");
}

JNIEXPORT jint JNICALL Java_CheckedCalls_right(JNIEnv* env, jclass klass, jintArray array) {
  for (int i = 0; i < MANY_LOCALS; i++) (*env)->DeleteLocalRef(env, (*env)->NewStringUTF(env, "deleted"));
  (*env)->PushLocalFrame(env, MANY_LOCALS);
  make_locals(env);
  (*env)->PopLocalFrame(env, NULL);
  (*env)->EnsureLocalCapacity(env, MANY_LOCALS);
  make_locals(env);

  jint* elements = (*env)->GetPrimitiveArrayCritical(env, array, NULL);
  const jint first = elements[0];
  (*env)->ReleasePrimitiveArrayCritical(env, array, elements, JNI_ABORT);
  const jint result = twice(env, klass, first);
  if ((*env)->ExceptionCheck(env)) return 0;
  return result * (*env)->GetArrayLength(env, array);
}

JNIEXPORT void JNICALL Java_CheckedCalls_skipExceptionCheck(JNIEnv* env, jclass klass) {
  twice(env, klass, twice(env, klass, 1));
}

JNIEXPORT void JNICALL Java_CheckedCalls_callWithException(JNIEnv* env, jclass klass) {
  (*env)->FindClass(env, "Absent");
  (*env)->GetSuperclass(env, klass);
  (*env)->ExceptionClear(env);
}

JNIEXPORT void JNICALL Java_CheckedCalls_callInCriticalRegion(JNIEnv* env, jclass klass, jintArray array) {
  void* elements = (*env)->GetPrimitiveArrayCritical(env, array, NULL);
  (*env)->GetArrayLength(env, array);
  (*env)->ReleasePrimitiveArrayCritical(env, array, elements, JNI_ABORT);
}

JNIEXPORT void JNICALL Java_CheckedCalls_leakLocals(JNIEnv* env, jclass klass) { make_locals(env); }

JNIEXPORT void JNICALL Java_CheckedCalls_useDeletedReference(JNIEnv* env, jclass klass) {
  jstring text = (*env)->NewStringUTF(env, "deleted");
  (*env)->DeleteLocalRef(env, text);
  (*env)->GetStringLength(env, text);
}

JNIEXPORT void JNICALL Java_CheckedCalls_passAsString(JNIEnv* env, jclass klass, jobject object) {
  (*env)->GetStringLength(env, object);
}
