// The native methods that the VM binds itself: those that no library of the JDK defines, and those too hot for JNI.
// Generated code calls them directly. After the thread, each takes the receiver or the class, then the arguments.
#pragma once

#include <initializer_list>
#include <span>
#include <string_view>

#include "jdk/native_adapter.h"

namespace minispot {

struct DirectFunction {
  void* address;
  int argument_count;
};

template <auto function>
inline const DirectFunction direct = {reinterpret_cast<void*>(&adapter::Entries<function>::from_java),
                                      adapter::Entries<function>::kArgumentCount};

struct VmNative {
  std::string_view name;
  const DirectFunction& function;
  std::string_view descriptor = {};  // only where releases differ in it
};

struct VmNativesOfClass {
  std::string_view class_name;
  std::initializer_list<VmNative> methods;
};

using VmNatives = std::initializer_list<VmNativesOfClass>;

// For a `registerNatives` that has nothing left to do.
inline void do_nothing(JavaThread& /*thread*/, Unused /*klass*/) {}

// vm/ sets this before the first class is loaded.
inline std::span<const VmNatives* const> natives_of_higher_folders;

// Each is also a row of kAllVmNatives, in native_binding.cpp.
extern const VmNatives kAbsentFeatureNatives;
extern const VmNatives kArrayCopyNatives;
extern const VmNatives kCallerNatives;
extern const VmNatives kClassNatives;
extern const VmNatives kClockNatives;
extern const VmNatives kContinuationNatives;
extern const VmNatives kDowncallNatives;
extern const VmNatives kFlagBeanNatives;
extern const VmNatives kFloatBitsNatives;
extern const VmNatives kMemberNameNatives;
extern const VmNatives kMemoryBeanNatives;
extern const VmNatives kNativeBufferNatives;
extern const VmNatives kNotificationNatives;
extern const VmNatives kObjectNatives;
extern const VmNatives kReferenceNatives;
extern const VmNatives kReflectArrayNatives;
extern const VmNatives kRuntimeBeanNatives;
extern const VmNatives kSharedArenaNatives;
extern const VmNatives kStackTraceNatives;
extern const VmNatives kStackWalkerNatives;
extern const VmNatives kThreadBeanNatives;
extern const VmNatives kThreadNatives;
extern const VmNatives kThreadStackNatives;
extern const VmNatives kUnsafeNatives;
extern const VmNatives kUpcallNatives;
extern const VmNatives kVectorNatives;

}  // namespace minispot
