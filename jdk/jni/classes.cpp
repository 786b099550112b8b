// JNI's functions for classes, and for the ids of their members. A jmethodID is a Method*, and a jfieldID a Field*.
#include "classfile/descriptor.h"
#include "jdk/java_objects.h"
#include "jdk/jni/function_table.h"
#include "jdk/lang/class_facts.h"
#include "jdk/native_adapter.h"
#include "jdk/native_binding.h"
#include "jdk/reflect/members.h"
#include "runtime/calls.h"
#include "runtime/classes/initialization.h"
#include "runtime/classes/known_fields.h"
#include "runtime/classes/loader.h"
#include "runtime/classes/member_lookup.h"
#include "runtime/code/stack_walk.h"

namespace minispot {
namespace {

// The class of the calling native method; in JNI_OnLoad, the one that loads the library. Null on a thread with no Java
// frames.
const Class* native_caller(JavaThread& thread) {
  const JavaFrames frames(thread);
  if (frames.done()) return nullptr;
  Class& caller = *frames.method().holder;
  if (!caller.loader->is_boot() || caller.name != "jdk/internal/loader/NativeLibraries") return &caller;
  Object* requester = call_static(thread, caller, "getFromClass", "()Ljava/lang/Class;").as_object();
  return requester == nullptr ? &caller : class_of_mirror(requester);
}

// The boot loader, for an agent that asks before there is another.
Loader& system_loader() { return loader_of(read_static(*known_class(KnownClass::ClassLoader), "scl").as_object()); }

Class* find_class(JavaThread& thread, const char* given_name) {
  if (given_name == nullptr) throw_new(thread, KnownClass::NoClassDefFoundError, "No class name given");
  std::string_view name = given_name;
  check_name_length(thread, name);
  // Much native code passes a descriptor, which HotSpot lets pass.
  if (name.starts_with('L') && name.ends_with(';')) name = class_name_of_descriptor(name);
  const Class* caller = native_caller(thread);
  Class* klass = caller != nullptr ? load_class_for(thread, *caller, name) : load_class(thread, system_loader(), name);
  initialize_class(thread, *klass);
  return klass;
}

Class* define(JavaThread& thread, const char* name, Handle<Object> loader, const uint8_t* bytes, jsize length) {
  if (length < 0) throw_new(thread, KnownClass::ClassFormatError, "Truncated class file");
  ClassDefinition definition = {.bytes = {bytes, static_cast<size_t>(length)}, .name = name == nullptr ? "" : name};
  return define_class(thread, loader_of(loader.get()), definition);
}

bool is_assignable_to(JavaThread& thread, Class& from, Class& to) { return is_assignable_from(thread, to, from); }

Class* class_of(JavaThread& thread, Object* object) { return non_null(thread, object)->klass(); }

bool is_null_or_instance(JavaThread& thread, Object* object, Class& klass) {
  return object == nullptr || class_has_instance(thread, klass, object);
}

Object* module_of_class(JavaThread& thread, Object* mirror) {
  if (mirror == nullptr) throw_new(thread, KnownClass::NullPointerException, "class is null");
  if (mirror->klass() != known_class(KnownClass::Class)) {
    throw_new(thread, KnownClass::IllegalArgumentException, "Invalid class");
  }
  return mirror->get_ref(known_fields.Class_module);
}

Method* find_named_method(Class& klass, std::string_view name, std::string_view descriptor) {
  if (klass.is_primitive()) return nullptr;
  return name.starts_with('<') ? klass.find_method(name, descriptor) : lookup_method(klass, name, descriptor);
}

bool has_method_named(const Class* klass, std::string_view name) {
  for (; klass != nullptr; klass = klass->super) {
    if (std::ranges::find(klass->methods, name, &Method::name) != klass->methods.end()) return true;
  }
  return false;
}

template <bool is_static>
Method* method_id(JavaThread& thread, Class& klass, const char* given_name, const char* descriptor) {
  const std::string_view name = given_name == nullptr ? "<init>" : given_name;
  initialize_class(thread, klass);
  Method* method = find_named_method(klass, name, descriptor);
  if (method != nullptr && method->is_static() == is_static) return method;
  if (!has_method_named(&klass, name)) throw_new(thread, KnownClass::NoSuchMethodError, name);
  throw_formatted(thread, KnownClass::NoSuchMethodError, "{}{}.{}{}", is_static ? "static " : "", klass.descriptor(),
                  name, descriptor);
}

// Unlike resolution, this passes over a field of the other kind.
Field* find_field_of_kind(Class& klass, std::string_view name, std::string_view descriptor, bool is_static) {
  Field* own = klass.find_field(name, descriptor);
  if (own != nullptr && own->is_static() == is_static) return own;
  for (Class* interface : klass.interfaces) {
    if (Field* constant = is_static ? lookup_field(*interface, name, descriptor) : nullptr) return constant;
  }
  return klass.super != nullptr ? find_field_of_kind(*klass.super, name, descriptor, is_static) : nullptr;
}

template <bool is_static>
Field* field_id(JavaThread& thread, Class& klass, const char* name, const char* descriptor) {
  initialize_class(thread, klass);
  Field* field = find_field_of_kind(klass, name, descriptor, is_static);
  if (field == nullptr) {
    throw_new(thread, KnownClass::NoSuchFieldError,
              is_static ? name : fmt::format("{}.{} {}", klass.java_name(), name, descriptor));
  }
  initialize_class(thread, *field->holder);
  return field;
}

Method* from_reflected_method(JavaThread& thread, Object* executable) {
  Method& method = method_of_executable(non_null(thread, executable));
  initialize_class(thread, *method.holder);
  return &method;
}

Field* from_reflected_field(JavaThread& thread, Object* reflected) {
  Field& field = field_of_reflected(non_null(thread, reflected));
  initialize_class(thread, *field.holder);
  return &field;
}

Object* to_reflected_method(JavaThread& thread, Unused /*klass*/, Method* method, bool /*is_static*/) {
  return reflect_executable(thread, *method);
}

Object* to_reflected_field(JavaThread& thread, Unused /*klass*/, Field* field, bool /*is_static*/) {
  return reflect_field(thread, *field);
}

Method& native_to_register(JavaThread& thread, Class& klass, const JNINativeMethod& native) {
  Method* method = find_named_method(klass, native.name, native.signature);
  if (method == nullptr) {
    if (!has_method_named(&klass, native.name)) {
      throw_formatted(thread, KnownClass::NoSuchMethodError, "Method {}.{}{} not found", klass.java_name(), native.name,
                      native.signature);
    }
    throw_formatted(thread, KnownClass::NoSuchMethodError, "Method '{}' name or signature does not match",
                    method_declaration(klass, native.name, native.signature));
  }
  method = &wrapped_native(*method);
  if (!method->access.is_native()) {
    throw_formatted(thread, KnownClass::NoSuchMethodError, "Method '{}' is not declared as native",
                    method->declaration());
  }
  return *method;
}

jint register_natives(JavaThread& thread, Class& klass, const JNINativeMethod* natives, jint count) {
  try {
    for (jint i = 0; i < count; i++)
      register_native(thread, native_to_register(thread, klass, natives[i]), natives[i].fnPtr);
    return JNI_OK;
  } catch (const JavaException&) {
    return JNI_ERR;
  }
}

jint unregister_natives(JavaThread& thread, Class& klass) {
  for (Method& method : klass.methods) {
    if (method.is_native()) register_native(thread, method, nullptr);
  }
  return JNI_OK;
}

}  // namespace

void add_class_functions(JNINativeInterface_& table) {
  table.FindClass = jni<find_class>;
  table.DefineClass = jni<define>;
  table.GetSuperclass = jni<superclass_of>;
  table.IsAssignableFrom = jni<is_assignable_to>;
  table.GetObjectClass = jni<class_of>;
  table.IsInstanceOf = jni<is_null_or_instance>;
  table.GetModule = jni<module_of_class>;
  table.AllocObject = jni<allocate_instance>;
  table.GetMethodID = jni<method_id<false>>;
  table.GetStaticMethodID = jni<method_id<true>>;
  table.GetFieldID = jni<field_id<false>>;
  table.GetStaticFieldID = jni<field_id<true>>;
  table.FromReflectedMethod = jni<from_reflected_method>;
  table.FromReflectedField = jni<from_reflected_field>;
  table.ToReflectedMethod = jni<to_reflected_method>;
  table.ToReflectedField = jni<to_reflected_field>;
  table.RegisterNatives = jni<register_natives>;
  table.UnregisterNatives = jni<unregister_natives>;
}

}  // namespace minispot
