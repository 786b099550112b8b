// JNI's local, global and weak references. Each is the address of a slot that the collector updates.
//
// Local ones are slots of the thread's `jni_locals`, which a native method's wrapper cuts back when it returns. Deleted
// slots are used again within the same native call, so a long loop that deletes what it makes needs no more room.
//
//     jni_locals:  | a | 0 | c | d |        deleted: the slot of b, which the next new reference takes
//                          ^ start          frames: PushLocalFrame came before c; PopLocalFrame cuts back to there
#include "jdk/jni/function_table.h"
#include "jdk/native_adapter.h"

namespace minispot {
namespace {

// A native call is known by its frame. Nothing here is told when it returns, so its records are dropped lazily.
struct LocalFrame {
  const std::byte* native_call;
  Ref* start;
};

struct LocalReferences {
  const std::byte* deleting_call = nullptr;
  std::vector<Ref*> deleted;
  std::vector<LocalFrame> frames;
};

thread_local LocalReferences local_references;

Ref* take_deleted_slot(JavaThread& thread) {
  std::vector<Ref*>& deleted = local_references.deleted;
  if (local_references.deleting_call != thread.exit_frame) return nullptr;
  while (!deleted.empty()) {
    Ref* slot = deleted.back();
    deleted.pop_back();
    // Otherwise it dates from an earlier call whose frame had the same address.
    if (thread.jni_locals.contains(slot) && *slot == 0) return slot;
  }
  return nullptr;
}

// An argument is not among `jni_locals`, and lasts until the native method returns.
void delete_local(JavaThread& thread, jobject reference) {
  Ref* slot = slot_of(reference);
  if (!thread.jni_locals.contains(slot)) return;
  *slot = 0;
  if (std::exchange(local_references.deleting_call, thread.exit_frame) != thread.exit_frame) {
    local_references.deleted.clear();
  }
  local_references.deleted.push_back(slot);
}

Object* new_local(JavaThread& /*thread*/, Object* object) { return object; }

jint ensure_capacity(JavaThread& thread, jint capacity) {
  return capacity >= 0 && capacity <= 8 * 1024 * 1024 - static_cast<int64_t>(thread.jni_locals.size()) ? JNI_OK
                                                                                                       : JNI_ERR;
}

// Forgets the frames that native calls left open when they returned.
void drop_abandoned_frames(JavaThread& thread) {
  std::erase_if(local_references.frames, [&](const LocalFrame& frame) {
    bool is_deeper =
        frame.native_call != nullptr && (thread.exit_frame == nullptr || frame.native_call < thread.exit_frame);
    return is_deeper || thread.jni_locals.depth_of(frame.start) > thread.jni_locals.size();
  });
}

jint push_frame(JavaThread& thread, jint capacity) {
  if (ensure_capacity(thread, capacity) != JNI_OK) return JNI_ERR;
  drop_abandoned_frames(thread);
  local_references.deleted.clear();
  local_references.frames.push_back({thread.exit_frame, thread.jni_locals.top});
  return JNI_OK;
}

Object* pop_frame(JavaThread& thread, Object* result) {
  drop_abandoned_frames(thread);
  std::vector<LocalFrame>& frames = local_references.frames;
  if (!frames.empty() && frames.back().native_call == thread.exit_frame) {
    thread.jni_locals.top = frames.back().start;
    frames.pop_back();
  }
  return result;
}

Ref* new_global(JavaThread& /*thread*/, Object* object) {
  return object == nullptr ? nullptr : new_global_handle(object);
}

Ref* new_weak(JavaThread& /*thread*/, Object* object) { return object == nullptr ? nullptr : new_weak_handle(object); }

void delete_global(JavaThread& /*thread*/, Ref* slot) {
  if (slot != nullptr) delete_global_handle(slot);
}

bool is_same_object(JavaThread& /*thread*/, Object* first, Object* second) { return first == second; }

jobjectRefType kind_of_reference(JavaThread& /*thread*/, Ref* slot) {
  if (slot == nullptr) return JNIInvalidRefType;
  if (is_global_handle(slot)) return JNIGlobalRefType;
  return is_weak_handle(slot) ? JNIWeakGlobalRefType : JNILocalRefType;
}

}  // namespace

jobject new_local_reference(JavaThread& thread, const Object* object) {
  if (object == nullptr) return nullptr;
  Ref* slot = take_deleted_slot(thread);
  if (slot == nullptr) return reinterpret_cast<jobject>(thread.jni_locals.push(object));
  *slot = encode(object);
  return reinterpret_cast<jobject>(slot);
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
