// The offsets of the fields that the VM reads and writes in objects of the known classes, found by name as each class
// is defined: `known_fields.String_value`. For another class, ask find_field_offset once.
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
  FIELD(Thread, eetop) FIELD(Thread, interrupted) FIELD(Thread, name) FIELD(Thread, tid) FIELD(Thread, parkBlocker) \
  FIELD(Thread, contextClassLoader) \
  FIELD(Throwable, backtrace) FIELD(Throwable, depth) FIELD(Throwable, stackTrace) FIELD(Throwable, detailMessage) \
  FIELD(Throwable, cause) \
  FIELD(StackTraceElement, declaringClassObject) FIELD(StackTraceElement, declaringClass) \
  FIELD(StackTraceElement, methodName) FIELD(StackTraceElement, fileName) FIELD(StackTraceElement, lineNumber) \
  FIELD(StackTraceElement, classLoaderName) FIELD(StackTraceElement, moduleName) \
  FIELD(StackTraceElement, moduleVersion) \
  FIELD(Reference, referent) FIELD(Reference, discovered) FIELD(Reference, next) \
  FIELD(SoftReference, timestamp) FIELD(SoftReference, clock) /* static */ \
  FIELD(Module, name) FIELD(Module, loader) \
  FIELD(ClassLoader, parent) FIELD(ClassLoader, name) FIELD(ClassLoader, nameAndId) \
  FIELD(ClassLoader, unnamedModule) FIELD(ClassLoader, parallelLockMap) \
  FIELD(MemberName, clazz) FIELD(MemberName, name) FIELD(MemberName, type) FIELD(MemberName, flags) \
  FIELD(MemberName, method) \
  FIELD(MethodHandle, form) FIELD(LambdaForm, vmentry) \
  FIELD(MethodType, rtype) FIELD(MethodType, ptypes) \
  FIELD(CallSite, target) \
  FIELD(Continuation, tail) FIELD(Continuation, scope) \
  FIELD(StackChunk, sp) FIELD(StackChunk, bottom) \
  FIELD(VirtualThread, cont) FIELD(VirtualThread, state) \
  FIELD(NativeEntryPoint, downcallStubAddress)

// Only some releases have these. In the others the offset is kAbsentField.
#define MINISPOT_OPTIONAL_FIELDS(FIELD) \
  FIELD(Class, modifiers) FIELD(Class, primitive) \
  FIELD(System, security) /* static */ \
  FIELD(Thread, holder) FIELD(Thread, scopedValueBindings) FIELD(Thread, inheritedAccessControlContext) \
  FIELD(Thread, stillborn) \
  FIELD(VirtualThread, onWaitingList) FIELD(VirtualThread, next) FIELD(VirtualThread, notified) \
  FIELD(VirtualThread, timeout)

// These are in a Thread's `holder` if it has one, and else in the Thread: see threads/thread_object.h.
#define MINISPOT_THREAD_SETTINGS(FIELD) \
  FIELD(ThreadSettings, threadStatus) FIELD(ThreadSettings, priority) FIELD(ThreadSettings, daemon) \
  FIELD(ThreadSettings, group) FIELD(ThreadSettings, stackSize)

// Fields that the VM adds, unless the class declares them. They are in Class::injected_fields, so reflection does not see them.
#define MINISPOT_INJECTED_FIELDS(FIELD) \
  FIELD(Class, protectionDomain, "Ljava/lang/Object;") \
  FIELD(Class, signers, "Ljava/lang/Object;") \
  FIELD(Thread, agentRecord, "J")           /* tooling/jvmti/thread_records.h */ \
  FIELD(Module, vmModule, "I")              /* Module* */ \
  FIELD(ClassLoader, vmLoader, "I")         /* Loader* */ \
  FIELD(CallSite, mayBeFolded, "Z")         /* see code/assumptions.cpp */ \
  FIELD(MemberName, vmindex, "I")           /* see method_handles.h */ \
  FIELD(ResolvedMethodName, vmtarget, "I")  /* Method* */ \
  FIELD(ResolvedMethodName, vmholder, "Ljava/lang/Class;") \
  FIELD(StackChunk, records, "[I")          /* these five: continuations/stack_chunk.h */ \
  FIELD(StackChunk, references, "[Ljava/lang/Object;") \
  FIELD(StackChunk, firstReference, "I") \
  FIELD(StackChunk, stackBytes, "I") \
  FIELD(StackChunk, monitorWait, "J")
// clang-format on

inline constexpr int32_t kAbsentField = 0;

struct KnownFields {
#define MINISPOT_KNOWN_FIELD_OFFSET(klass, name, ...) int32_t klass##_##name;
  MINISPOT_KNOWN_FIELDS(MINISPOT_KNOWN_FIELD_OFFSET)
  MINISPOT_OPTIONAL_FIELDS(MINISPOT_KNOWN_FIELD_OFFSET)
  MINISPOT_THREAD_SETTINGS(MINISPOT_KNOWN_FIELD_OFFSET)
  MINISPOT_INJECTED_FIELDS(MINISPOT_KNOWN_FIELD_OFFSET)
#undef MINISPOT_KNOWN_FIELD_OFFSET
};

extern KnownFields known_fields;
// For each class of the boot loader, once its fields are laid out.
void find_known_fields(Class& klass);

// Of a field that the class or a superclass declares; a static's is in the mirror. It is fatal if the JDK lacks it.
int32_t find_field_offset(Class& klass, std::string_view name);

}  // namespace minispot
