// The native half of Tags.
#include <stdatomic.h>

#include "agent_support.h"

#define NATIVE(result, name, ...) JNIEXPORT result JNICALL Java_Tags_##name(JNIEnv* jni, jclass self, ##__VA_ARGS__)

static atomic_long freed_sum;
static void JNICALL on_free(jvmtiEnv* env, jlong tag) { freed_sum += tag; }

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM* vm, void* reserved) {
  connect_to(vm, (jvmtiCapabilities){.can_tag_objects = 1, .can_generate_object_free_events = 1});
  jvmtiEventCallbacks callbacks = {.ObjectFree = on_free};
  CALL(SetEventCallbacks, &callbacks, sizeof(callbacks));
  enable(JVMTI_EVENT_OBJECT_FREE);
  return JNI_VERSION_10;
}

NATIVE(void, tag, jobject object, jlong tag) { CALL(SetTag, object, tag); }

NATIVE(jlong, tagOf, jobject object) {
  jlong tag;
  CALL(GetTag, object, &tag);
  return tag;
}

NATIVE(jobjectArray, withTag, jlong tag) {
  jint count;
  jobject* objects;
  CALL(GetObjectsWithTags, 1, &tag, &count, &objects, NULL);
  jobjectArray array = (*jni)->NewObjectArray(jni, count, (*jni)->FindClass(jni, "java/lang/Object"), NULL);
  for (int i = 0; i < count; i++) (*jni)->SetObjectArrayElement(jni, array, i, objects[i]);
  return array;
}

// The order of a walk is not specified, so its findings are sorted.
static char findings[32][80];
static int finding_count;
#define FIND(...) (snprintf(findings[finding_count++], sizeof(findings[0]), __VA_ARGS__), JVMTI_VISIT_OBJECTS)

static jint JNICALL on_reference(jvmtiHeapReferenceKind kind, const jvmtiHeapReferenceInfo* info, jlong class_tag,
                                 jlong referrer_class_tag, jlong size, jlong* tag, jlong* referrer_tag, jint length, void* data) {
  if (referrer_tag == NULL) return JVMTI_VISIT_OBJECTS;
  return FIND("%ld -> %ld, of length %d: kind %d, index %d", (long)*referrer_tag, (long)*tag, length, kind, info->field.index);
}

static jint JNICALL on_field(jvmtiHeapReferenceKind kind, const jvmtiHeapReferenceInfo* info, jlong class_tag, jlong* tag,
                             jvalue value, jvmtiPrimitiveType type, void* data) {
  return *tag == 1 ? FIND("field %d is %c %d", info->field.index, type, value.s) : 0;
}

static jint JNICALL on_array(jlong class_tag, jlong size, jlong* tag, jint count, jvmtiPrimitiveType type, const void* elements, void* data) {
  return FIND("array %ld of %c ends in %d", (long)*tag, type, ((const jint*)elements)[count - 1]);
}

static jint JNICALL on_string(jlong class_tag, jlong size, jlong* tag, const jchar* text, jint length, void* data) {
  return FIND("string %ld has %d characters, from %c", (long)*tag, length, text[0]);
}

NATIVE(void, follow, jobject start) {
  jvmtiHeapCallbacks callbacks = {NULL, on_reference, on_field, on_array, on_string};
  finding_count = 0;
  CALL(FollowReferences, JVMTI_HEAP_FILTER_UNTAGGED, NULL, start, &callbacks, NULL);
  qsort(findings, finding_count, sizeof(findings[0]), (int (*)(const void*, const void*))strcmp);
  for (int i = 0; i < finding_count; i++) say("%s", findings[i]);
}

static jlong tag_to_give;
static jint JNICALL give_tag(jlong class_tag, jlong size, jlong* tag, jint length, void* count) {
  *tag = tag_to_give;
  ++*(jint*)count;
  return 0;
}

NATIVE(jint, tagInstances, jclass type, jlong tag) {
  jvmtiHeapCallbacks callbacks = {give_tag};
  jint count = 0;
  tag_to_give = tag;
  CALL(IterateThroughHeap, 0, type, &callbacks, &count);
  return count;
}

static jvmtiIterationControl JNICALL count_object(jlong class_tag, jlong size, jlong* tag, void* count) {
  ++*(jint*)count;
  return JVMTI_ITERATION_CONTINUE;
}

static jvmtiIterationControl JNICALL count_reference(jvmtiObjectReferenceKind kind, jlong class_tag, jlong size, jlong* tag,
                                                     jlong referrer_tag, jint index, void* count) {
  if (*tag == 100) *(jint*)count += 100;
  return JVMTI_ITERATION_CONTINUE;
}

NATIVE(jint, countByOldWalks, jclass type) {
  jint count = 0;
  CALL(IterateOverInstancesOfClass, type, JVMTI_HEAP_OBJECT_EITHER, count_object, &count);
  CALL(IterateOverReachableObjects, NULL, NULL, count_reference, &count);
  return count;
}

NATIVE(jlong, sumOfFreedTags) {
  CALL(ForceGarbageCollection);
  return freed_sum;
}
