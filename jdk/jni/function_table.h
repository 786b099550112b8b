// The table of functions behind every JNIEnv.
#pragma once

#include <jni.h>

#include <cstddef>
#include <span>

namespace minispot {

bool is_supported_jni_version(jint version);

// Fills the table, once. `vm` is what GetJavaVM gives.
const JNINativeInterface_* make_jni_functions(JavaVM* vm);

JavaVM* the_java_vm();
// The slots that this release has, for an agent that intercepts them.
std::span<std::byte> jni_function_table();

// Each file of this folder fills its own slots.
void add_array_functions(JNINativeInterface_& table);
void add_call_functions(JNINativeInterface_& table);
void add_class_functions(JNINativeInterface_& table);
void add_exception_functions(JNINativeInterface_& table);
void add_field_functions(JNINativeInterface_& table);
void add_reference_functions(JNINativeInterface_& table);
void add_string_functions(JNINativeInterface_& table);

// For -Xcheck:jni: wraps the functions of a full table.
void add_checks(JNINativeInterface_& table);

// The primitives, as they are spelled in the names of functions, in C, and in BasicType.
#define MINISPOT_JNI_PRIMITIVES(TYPE) \
  TYPE(Boolean, jboolean)             \
  TYPE(Byte, jbyte)                   \
  TYPE(Char, jchar)                   \
  TYPE(Short, jshort)                 \
  TYPE(Int, jint)                     \
  TYPE(Long, jlong)                   \
  TYPE(Float, jfloat)                 \
  TYPE(Double, jdouble)

}  // namespace minispot
