// JNI's local, global and weak references. Each is the address of a slot that the collector updates.
// Local ones are in runtime/threads/local_references.h, and the others in heap/handles.h.
#include "jdk/jni/function_table.h"
#include "jdk/native_adapter.h"

namespace minispot {
namespace {

// HotSpot's limit on what may be asked for. A frame can hold more.
constexpr jint kLargestLocalCapacity = 1 << 16;

// An argument is not among `jni_locals`, and lasts until the native method returns.
void delete_local(JavaThread& thread, Ref* slot) {
  if (thread.jni_locals.contains(slot)) *slot = 0;
}

Object* new_local(JavaThread& /*thread*/, Object* object) { return object; }

jint ensure_capacity(JavaThread& /*thread*/, jint capacity) {
  return capacity >= 0 && capacity <= kLargestLocalCapacity ? JNI_OK : JNI_ERR;
}

jint push_frame(JavaThread& thread, jint capacity) {
  if (ensure_capacity(thread, capacity) != JNI_OK) return JNI_ERR;
  try {
    thread.jni_locals.push_frame(thread.exit_frame);
    return JNI_OK;
  } catch (const JavaException&) {
    return JNI_ENOMEM;
  }
}

Object* pop_frame(JavaThread& thread, Object* result) {
  thread.jni_locals.pop_frame(thread.exit_frame);
  return result;
}

// This one fails with null, and throws nothing.
Ref* new_global(JavaThread& thread, Object* object) {
  try {
    return object == nullptr ? nullptr : new_global_handle(object);
  } catch (const JavaException&) {
    take_pending_exception(thread);
    return nullptr;
  }
}

Ref* new_weak(JavaThread& /*thread*/, Object* object) { return object == nullptr ? nullptr : new_weak_handle(object); }

void delete_global(JavaThread& /*thread*/, Ref* slot) { delete_global_handle(slot); }

bool is_same_object(JavaThread& /*thread*/, Object* first, Object* second) { return first == second; }

// An argument lies in its native method's frame, and the class of a static one in a root slot.
bool is_argument(const JavaThread& thread, const Ref* slot) {
  return AddressRange{thread.stack_end, thread.stack_base - thread.stack_end}.contains(slot) ||
         kRootSlotRange.contains(slot);
}

jobjectRefType kind_of_reference(JavaThread& thread, Ref* slot) {
  if (thread.jni_locals.contains(slot) || is_argument(thread, slot)) return JNILocalRefType;
  if (is_global_handle(slot)) return JNIGlobalRefType;
  return is_weak_handle(slot) ? JNIWeakGlobalRefType : JNIInvalidRefType;
}

}  // namespace

// If there is no memory for it, the result is null and the error is pending.
jobject new_local_reference(JavaThread& thread, const Object* object) {
  try {
    return object == nullptr ? nullptr : reinterpret_cast<jobject>(thread.jni_locals.add(object));
  } catch (const JavaException&) {
    return nullptr;
  }
}

void add_reference_functions(JNINativeInterface_& table) {
  table.NewLocalRef = jni<new_local>;
  table.DeleteLocalRef = jni<delete_local>;
  table.EnsureLocalCapacity = jni<ensure_capacity>;
  table.PushLocalFrame = jni<push_frame>;
  table.PopLocalFrame = jni<pop_frame>;
  table.NewGlobalRef = jni<new_global>;
  table.DeleteGlobalRef = jni<delete_global>;
  table.NewWeakGlobalRef = jni<new_weak>;
  table.DeleteWeakGlobalRef = jni<delete_global>;
  table.IsSameObject = jni<is_same_object>;
  table.GetObjectRefType = jni<kind_of_reference>;
}

}  // namespace minispot
