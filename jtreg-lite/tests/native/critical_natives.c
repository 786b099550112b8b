// The native half of CriticalNatives. The ordinary function shows when it is called in place of the other.
#include <jni.h>

JNIEXPORT jdouble JNICALL JavaCritical_CriticalNatives_weigh(jlong a, jint ints, jint* i, jdouble scale, jint bytes,
                                                             jbyte* b, jint longs, jlong* l, jshort last) {
  jlong sum = a + last + (b == NULL ? 1000 : bytes);
  for (int n = 0; n < ints; n++) sum += i[n]++;
  for (int n = 0; n < longs; n++) sum += l[n];
  return sum * scale;
}

JNIEXPORT jdouble JNICALL Java_CriticalNatives_weigh(JNIEnv* env, jclass unused, jlong a, jintArray i, jdouble scale,
                                                     jbyteArray b, jlongArray l, jshort last) {
  return -1;
}
