// The offsets of the fields that the VM reads and writes in objects of the core classes, found by name at boot:
// `known_fields.String_value`. For another class, ask find_field_offset once.
#pragma once

#include <cstdint>
#include <string_view>

namespace minispot {

struct Class;

// clang-format off
#define MINISPOT_KNOWN_FIELDS(FIELD) \
  FIELD(Class, classLoader) FIELD(Class, module) FIELD(Class, componentType) FIELD(Class, classData) \
  FIELD(Class, name) \
  FIELD(String, value) FIELD(String, coder) \
  FIELD(Thread, eetop) FIELD(Thread, threadStatus) FIELD(Thread, interrupted) FIELD(Thread, priority) \
  FIELD(Thread, daemon) FIELD(Thread, name) FIELD(Thread, group) FIELD(Thread, stackSize) FIELD(Thread, tid) \
  FIELD(Thread, inheritedAccessControlContext) FIELD(Thread, parkBlocker) FIELD(Thread, contextClassLoader) \
  FIELD(Throwable, backtrace) FIELD(Throwable, depth) FIELD(Throwable, stackTrace) FIELD(Throwable, detailMessage) \
  FIELD(Throwable, cause) \
  FIELD(StackTraceElement, declaringClassObject) FIELD(StackTraceElement, declaringClass) \
  FIELD(StackTraceElement, methodName) FIELD(StackTraceElement, fileName) FIELD(StackTraceElement, lineNumber) \
  FIELD(StackTraceElement, classLoaderName) FIELD(StackTraceElement, moduleName) \
  FIELD(StackTraceElement, moduleVersion) \
  FIELD(Reference, referent) FIELD(Reference, discovered) FIELD(Reference, next) \
  FIELD(SoftReference, timestamp) FIELD(SoftReference, clock) /* static */ \
  FIELD(System, security) /* static */ \
  FIELD(Module, name) FIELD(Module, loader) \
  FIELD(ClassLoader, parent) FIELD(ClassLoader, name) FIELD(ClassLoader, nameAndId) \
  FIELD(ClassLoader, unnamedModule) FIELD(ClassLoader, parallelLockMap) \
  FIELD(MemberName, clazz) FIELD(MemberName, name) FIELD(MemberName, type) FIELD(MemberName, flags) \
  FIELD(MemberName, method) \
  FIELD(MethodHandle, form) FIELD(LambdaForm, vmentry) \
  FIELD(MethodType, rtype) FIELD(MethodType, ptypes) \
  FIELD(CallSite, target)

// Fields that the VM adds. They are in Class::injected_fields, so reflection does not see them.
#define MINISPOT_INJECTED_FIELDS(FIELD) \
  FIELD(Class, protectionDomain, "Ljava/lang/Object;") \
  FIELD(Class, signers, "Ljava/lang/Object;") \
  FIELD(Module, vmModule, "I")              /* Module* */ \
  FIELD(ClassLoader, vmLoader, "I")         /* Loader* */ \
  FIELD(CallSite, mayBeFolded, "Z")         /* see code/assumptions.cpp */ \
  FIELD(MemberName, vmindex, "I")           /* see method_handles.h */ \
  FIELD(ResolvedMethodName, vmtarget, "I")  /* Method* */ \
  FIELD(ResolvedMethodName, vmholder, "Ljava/lang/Class;")
// clang-format on

struct KnownFields {
#define MINISPOT_KNOWN_FIELD_OFFSET(klass, name, ...) int32_t klass##_##name;
  MINISPOT_KNOWN_FIELDS(MINISPOT_KNOWN_FIELD_OFFSET)
  MINISPOT_INJECTED_FIELDS(MINISPOT_KNOWN_FIELD_OFFSET)
#undef MINISPOT_KNOWN_FIELD_OFFSET
};

extern KnownFields known_fields;
// Once the core classes are loaded.
void find_known_fields();

// Of a field that the class or a superclass declares; a static's is in the mirror. It is fatal if the JDK lacks it.
int32_t find_field_offset(Class& klass, std::string_view name);

}  // namespace minispot
