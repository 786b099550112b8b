// Puts the JNI table together, and defines the functions that belong to no family: versions, monitors, direct buffers.
#include "jdk/jni/function_table.h"

#include "base/flags.h"
#include "jdk/java_objects.h"
#include "jdk/native_adapter.h"
#include "jdk/release/release.h"
#include "runtime/classes/strings.h"
#include "runtime/threads/monitors.h"
#include "runtime/threads/thread_object.h"

namespace minispot {
namespace {

// JNI's versions that the build's jni.h may lack.
constexpr jint kOf19 = 0x130000, kOf20 = 0x140000, kOf21 = 0x150000, kOf24 = 0x180000;

JavaVM* java_vm = nullptr;

// The build's jni.h may be of any release, so the slots after GetModule go by their positions.
struct FunctionTable {
  static constexpr size_t kLaterSlots = offsetof(JNINativeInterface_, GetModule) + sizeof(void*);

  struct Later {
    jboolean (*IsVirtualThread)(JNIEnv*, jobject);
    jlong (*GetStringUTFLengthAsLong)(JNIEnv*, jstring);
  };

  Later& later() { return *reinterpret_cast<Later*>(reinterpret_cast<std::byte*>(this) + kLaterSlots); }

  JNINativeInterface_ known;
  Later room_for_later;
};

constinit FunctionTable jni_table{};

jint get_version(JNIEnv* /*env*/) { return release().jni_version; }

bool is_virtual(JavaThread& /*thread*/, Object* object) { return is_virtual_thread(object); }

jlong long_utf8_length(JavaThread& thread, Object* string) {
  return std::ssize(string_to_utf8(non_null(thread, string)));
}

jint get_java_vm(JNIEnv* /*env*/, JavaVM** result) {
  *result = java_vm;
  return JNI_OK;
}

jint fail_with(JavaThread& thread, KnownClass kind, std::string_view message = {}) {
  thread.pending_exception = encode(new_throwable(thread, kind, message));
  return JNI_ERR;
}

jint enter_monitor(JavaThread& thread, Handle<Object> object) {
  if (!object) return fail_with(thread, KnownClass::NullPointerException);
  monitor_enter(thread, object);
  return JNI_OK;
}

jint exit_monitor(JavaThread& thread, Object* object) {
  if (object == nullptr) return fail_with(thread, KnownClass::NullPointerException);
  if (try_monitor_exit(thread, object)) return JNI_OK;
  return fail_with(thread, KnownClass::IllegalMonitorStateException, "current thread is not owner");
}

Object* wrap_in_buffer(JavaThread& thread, void* address, jlong capacity) {
  if (capacity < 0 || capacity > INT32_MAX) {
    throw_formatted(thread, KnownClass::IllegalArgumentException, "capacity out of range: {}", capacity);
  }
  return new_direct_buffer(thread, address, static_cast<int32_t>(capacity));
}

bool is_direct_buffer(JavaThread& thread, Handle<Object> buffer) {
  Class& direct_buffer = jdk_class(thread, "sun/nio/ch/DirectBuffer");
  return is_instance_of(buffer.get(), direct_buffer);
}

void* buffer_address(JavaThread& thread, Handle<Object> buffer) {
  if (!is_direct_buffer(thread, buffer)) return nullptr;
  return reinterpret_cast<void*>(read_field(buffer.get(), "address").as_long());
}

jlong buffer_capacity(JavaThread& thread, Handle<Object> buffer) {
  return is_direct_buffer(thread, buffer) ? read_field(buffer.get(), "capacity").as_int() : -1;
}

}  // namespace

bool is_supported_jni_version(jint version) {
  constexpr jint kVersions[] = {JNI_VERSION_1_1,
                                JNI_VERSION_1_2,
                                JNI_VERSION_1_4,
                                JNI_VERSION_1_6,
                                JNI_VERSION_1_8,
                                JNI_VERSION_9,
                                JNI_VERSION_10,
                                kOf19,
                                kOf20,
                                kOf21,
                                kOf24};
  // Until the VM is made, any release may still be chosen.
  return std::ranges::count(kVersions, version) != 0 && (java_vm == nullptr || version <= release().jni_version);
}

const JNINativeInterface_* make_jni_functions(JavaVM* vm) {
  jni_table.later() = {jni<is_virtual>, jni<long_utf8_length>};
  JNINativeInterface_& table = jni_table.known;
  java_vm = vm;
  table.GetVersion = get_version;
  table.GetJavaVM = get_java_vm;
  table.MonitorEnter = jni<enter_monitor>;
  table.MonitorExit = jni<exit_monitor>;
  table.NewDirectByteBuffer = jni<wrap_in_buffer>;
  table.GetDirectBufferAddress = jni<buffer_address>;
  table.GetDirectBufferCapacity = jni<buffer_capacity>;
  add_array_functions(table);
  add_call_functions(table);
  add_class_functions(table);
  add_exception_functions(table);
  add_field_functions(table);
  add_reference_functions(table);
  add_string_functions(table);
  if (flags.CheckJNICalls) add_checks(table);
  return &table;
}

JavaVM* the_java_vm() { return java_vm; }

std::span<std::byte> jni_function_table() {
  const size_t later_slots = release().jni_version >= kOf24 ? 2 : release().jni_version >= kOf19 ? 1 : 0;
  return {reinterpret_cast<std::byte*>(&jni_table), FunctionTable::kLaterSlots + later_slots * sizeof(void*)};
}

C_EXPORT jboolean JVM_IsSupportedJNIVersion(jint version) { return is_supported_jni_version(version); }

}  // namespace minispot
