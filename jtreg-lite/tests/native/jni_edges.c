// The natives of JniEdges.java.
#include <jni.h>
#include <pthread.h>
#include <stdlib.h>

#define JNI(function, ...) (*env)->function(env __VA_OPT__(, ) __VA_ARGS__)
#define NATIVE(type, name, ...) JNIEXPORT type Java_JniEdges_##name(JNIEnv* env, jclass self, ##__VA_ARGS__)

static JavaVM* vm;

JNIEXPORT jint JNI_OnLoad(JavaVM* loading_vm, void* reserved) {
  vm = loading_vm;
  return JNI_VERSION_10;
}

static void churn(JNIEnv* env, jclass self) { JNI(CallStaticVoidMethod, self, JNI(GetStaticMethodID, self, "churn", "()V")); }

NATIVE(jint, emptySlots) {
  void* const* slots = (void* const*)*env;
  jint empty = 0;
  for (size_t i = 4; i < sizeof(**env) / sizeof(void*); i++) empty += slots[i] == NULL;
  return empty;
}

NATIVE(jobject, fail, jint which, jobjectArray strings) {
  jclass base = JNI(FindClass, "JniEdges$Base");
  jint number = 0;
  char text[8];
  switch (which) {
    case 0: return JNI(FindClass, "no/Such");
    case 1: return JNI(FindClass, "java.lang.String");
    case 2: return JNI(FindClass, "[[Lno/Such;");
    case 3: JNI(GetMethodID, base, "absent", "()V"); break;
    case 4: JNI(GetStaticMethodID, base, "size", "()I"); break;
    case 5: JNI(GetFieldID, self, "sink", "Ljava/lang/Object;"); break;
    case 6: JNI(GetStaticFieldID, self, "sink", "I"); break;
    case 7: return JNI(AllocObject, base);
    case 8: return JNI(NewIntArray, -1);
    case 9: return JNI(GetObjectArrayElement, strings, 1);
    case 10: JNI(SetObjectArrayElement, strings, 0, self); break;
    case 11: JNI(GetIntArrayRegion, JNI(NewIntArray, 2), 2, 1, &number); break;
    case 12: JNI(SetIntArrayRegion, JNI(NewIntArray, 2), 0, -1, &number); break;
    case 13: JNI(GetStringUTFRegion, JNI(NewStringUTF, "abc"), 2, 2, text); break;
    case 14: JNI(ThrowNew, JNI(FindClass, "JniEdges$Picky"), "text"); break;
    case 15: JNI(ThrowNew, JNI(FindClass, "java/io/IOException"), NULL); break;
    case 16: JNI(ThrowNew, JNI(FindClass, "java/io/IOException"), ""); break;
    case 17: JNI(MonitorExit, strings); break;
    case 18: JNI(RegisterNatives, self, &(JNINativeMethod){"absent", "(I)V", churn}, 1); break;
    case 19: JNI(RegisterNatives, self, &(JNINativeMethod){"churn", "()V", churn}, 1); break;
    case 20: return JNI(NewLongArray, 1 << 28);
    case 21: return JNI(FindClass, "Ljava/lang/String;");
    case 22: return JNI(GetModule, NULL);
    case 23: return JNI(GetModule, strings);
    case 24: JNI(GetFieldID, JNI(GetObjectClass, strings), "length", "I"); break;
  }
  return NULL;
}

NATIVE(jobject, dispatch, jobject receiver) {
  jclass base = JNI(FindClass, "JniEdges$Base"), named = JNI(FindClass, "JniEdges$Named");
  jmethodID to_string = JNI(GetMethodID, base, "toString", "()Ljava/lang/String;");
  jobject results[] = {
      JNI(CallObjectMethod, receiver, to_string),
      JNI(CallNonvirtualObjectMethod, receiver, base, to_string),
      JNI(CallObjectMethod, receiver, JNI(GetMethodID, base, "name", "()Ljava/lang/String;")),
      JNI(CallObjectMethod, receiver, JNI(GetMethodID, named, "name", "()Ljava/lang/String;")),
      JNI(CallObjectMethod, receiver, JNI(GetMethodID, named, "toString", "()Ljava/lang/String;")),
      JNI(ToReflectedMethod, base, to_string, JNI_FALSE),
      JNI(GetSuperclass, named),
      JNI(GetModule, JNI(FindClass, "[Ljava/sql/Date;")),
  };
  const jsize count = sizeof(results) / sizeof(*results);
  jobjectArray array = JNI(NewObjectArray, count, JNI(FindClass, "java/lang/Object"), NULL);
  for (jsize i = 0; i < count; i++) JNI(SetObjectArrayElement, array, i, results[i]);
  return array;
}

NATIVE(jobject, narrowArguments) {
  jmethodID describe = JNI(GetStaticMethodID, self, "describe", "(BCSZFJDLjava/lang/Object;)Ljava/lang/String;");
  jvalue values[8];
  for (int i = 0; i < 8; i++) values[i].j = 0x5555555555555555;
  values[0].b = -1, values[1].c = 0xfffe, values[2].s = -3, values[3].z = 1, values[4].f = 1.5f, values[5].j = -1LL << 40, values[6].d = -0.0;
  values[7].l = JNI(CallStaticObjectMethod, self, describe, (jbyte)-1, (jchar)0xfffe, (jshort)-3, JNI_TRUE, 1.5f, 1LL << 40, 2.5, self);
  return JNI(CallStaticObjectMethodA, self, describe, values);
}

NATIVE(jobject, roundTrip, jstring text) {
  const char* bytes = JNI(GetStringUTFChars, text, NULL);
  jstring copy = JNI(NewStringUTF, bytes);
  JNI(ReleaseStringUTFChars, text, bytes);
  const jchar* units = JNI(GetStringChars, copy, NULL);
  jstring result = JNI(NewString, units, JNI(GetStringLength, copy));
  JNI(ReleaseStringChars, copy, units);
  return result;
}

NATIVE(jintArray, references, jobject object) {
  jobject global = JNI(NewGlobalRef, object);
  jweak kept = JNI(NewWeakGlobalRef, object);
  JNI(PushLocalFrame, 4);
  jweak lost = JNI(NewWeakGlobalRef, JNI(NewIntArray, 1));
  jobject survivor = JNI(PopLocalFrame, JNI(NewStringUTF, "survivor"));
  for (int i = 0; i < 5000; i++) JNI(DeleteLocalRef, JNI(NewByteArray, 100000));
  for (int i = 0; i < 100000; i++) JNI(NewLocalRef, object);
  jclass system = JNI(FindClass, "java/lang/System");
  JNI(CallStaticVoidMethod, system, JNI(GetStaticMethodID, system, "gc", "()V"));
  const jint facts[] = {
      JNI(GetObjectRefType, object), JNI(GetObjectRefType, global), JNI(GetObjectRefType, kept), JNI(GetObjectRefType, NULL),
      JNI(IsSameObject, global, kept), JNI(IsSameObject, lost, NULL), JNI(NewLocalRef, lost) == NULL, JNI(NewGlobalRef, lost) == NULL,
      JNI(GetStringLength, survivor), JNI(IsInstanceOf, NULL, self), JNI(GetDirectBufferCapacity, object), JNI(GetVersion),
  };
  const jsize count = sizeof(facts) / sizeof(*facts);
  jintArray result = JNI(NewIntArray, count);
  JNI(SetIntArrayRegion, result, 0, count, facts);
  return result;
}

static void* churn_as_daemon(void* self) {
  JNIEnv* env;
  (*vm)->AttachCurrentThreadAsDaemon(vm, (void**)&env, NULL);
  for (int i = 0; i < 10; i++) churn(env, self);
  (*vm)->DetachCurrentThread(vm);
  return NULL;
}

NATIVE(jlong, sumWhileCollecting, jintArray array) {
  pthread_t collector;
  pthread_create(&collector, NULL, churn_as_daemon, JNI(NewGlobalRef, self));
  jlong sum = 0;
  for (int round = 0; round < 20000; round++) {
    jint* values = JNI(GetPrimitiveArrayCritical, array, NULL);
    for (int i = 0; i < 1000; i++) sum += values[i]++;
    JNI(ReleasePrimitiveArrayCritical, array, values, 0);
  }
  pthread_join(collector, NULL);
  return sum;
}

static void* describe_own_thread(void* unused) {
  JNIEnv* env;
  if ((*vm)->GetEnv(vm, (void**)&env, JNI_VERSION_10) != JNI_EDETACHED) abort();
  (*vm)->AttachCurrentThread(vm, (void**)&env, &(JavaVMAttachArgs){JNI_VERSION_10, "visitor", NULL});
  jclass thread = JNI(FindClass, "java/lang/Thread");
  jobject current = JNI(CallStaticObjectMethod, thread, JNI(GetStaticMethodID, thread, "currentThread", "()Ljava/lang/Thread;"));
  jobject text = JNI(NewGlobalRef, JNI(CallObjectMethod, current, JNI(GetMethodID, thread, "toString", "()Ljava/lang/String;")));
  JNI(MonitorEnter, JNI(FindClass, "JniEdges"));  // Detaching must release it.
  (*vm)->DetachCurrentThread(vm);
  return text;
}

NATIVE(jobject, fromOtherThread) {
  pthread_t thread;
  void* result;
  pthread_create(&thread, NULL, describe_own_thread, NULL);
  pthread_join(thread, &result);
  return result;
}

NATIVE(jint, recurse, jint depth) { return JNI(CallStaticIntMethod, self, JNI(GetStaticMethodID, self, "down", "(I)I"), depth); }

// C leaves the upper bits of a small result undefined.
NATIVE(jint, sloppyBoolean, jint value) { return value; }
NATIVE(jint, sloppyByte, jint value) { return value; }
NATIVE(jint, sloppyChar, jint value) { return value; }

NATIVE(jboolean, holdsOwnLock) {
  jclass thread = JNI(FindClass, "java/lang/Thread");
  return JNI(CallStaticBooleanMethod, thread, JNI(GetStaticMethodID, thread, "holdsLock", "(Ljava/lang/Object;)Z"), self);
}

NATIVE(jdouble, manyArguments, jint a, jdouble b, jlong c, jfloat d, jobject e, jint f, jdouble g, jlong h, jfloat i, jobject j,
       jdouble k, jdouble l, jdouble m, jdouble n, jfloat o, jbyte p, jobject q) {
  const double values[] = {a, b, c, d, e == NULL, f, g, h, i, JNI(GetStringLength, j), k, l, m, n, o, p, JNI(GetArrayLength, q)};
  double sum = 0;
  for (int index = 0; index < 17; index++) sum = 2 * sum + values[index];
  return sum;
}

NATIVE(jint, _000e9_1odd_00024name___3_3I, jobject values) { return JNI(GetArrayLength, values); }
NATIVE(jint, _000e9_1odd_00024name__Ljava_lang_String_2, jstring text) { return 100; }

NATIVE(jint, hiddenField, jobject hides) {
  return JNI(GetIntField, hides, JNI(GetFieldID, JNI(GetObjectClass, hides), "count", "I"));
}

NATIVE(jint, rebindable) { return 1; }
static jint other_binding(JNIEnv* env, jclass self) { return 1000; }

NATIVE(void, rebind, jboolean to_other) {
  if (to_other) {
    JNI(RegisterNatives, self, &(JNINativeMethod){"rebindable", "()I", other_binding}, 1);
  } else {
    JNI(UnregisterNatives, self);
  }
}
