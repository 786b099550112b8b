// What an environment may ask for.
#pragma once

#include <cstdint>
#include <initializer_list>

namespace minispot::jvmti {

// The bits of jvmtiCapabilities in their order, each without its `can_`.
enum class Capability : uint8_t {
  TagObjects,
  GenerateFieldModificationEvents,
  GenerateFieldAccessEvents,
  GetBytecodes,
  GetSyntheticAttribute,
  GetOwnedMonitorInfo,
  GetCurrentContendedMonitor,
  GetMonitorInfo,
  PopFrame,
  RedefineClasses,
  SignalThread,
  GetSourceFileName,
  GetLineNumbers,
  GetSourceDebugExtension,
  AccessLocalVariables,
  MaintainOriginalMethodOrder,
  GenerateSingleStepEvents,
  GenerateExceptionEvents,
  GenerateFramePopEvents,
  GenerateBreakpointEvents,
  Suspend,
  RedefineAnyClass,
  GetCurrentThreadCpuTime,
  GetThreadCpuTime,
  GenerateMethodEntryEvents,
  GenerateMethodExitEvents,
  GenerateAllClassHookEvents,
  GenerateCompiledMethodLoadEvents,
  GenerateMonitorEvents,
  GenerateVmObjectAllocEvents,
  GenerateNativeMethodBindEvents,
  GenerateGarbageCollectionEvents,
  GenerateObjectFreeEvents,
  ForceEarlyReturn,
  GetOwnedMonitorStackDepthInfo,
  GetConstantPool,
  SetNativeMethodPrefix,
  RetransformClasses,
  RetransformAnyClass,
  GenerateResourceExhaustionHeapEvents,
  GenerateResourceExhaustionThreadsEvents,
  GenerateEarlyVmstart,
  GenerateEarlyClassHookEvents,
  GenerateSampledObjectAllocEvents,
  SupportVirtualThreads,
  None = 63,  // for what needs no capability
};

struct Capabilities {
  constexpr Capabilities() = default;
  constexpr explicit Capabilities(uint64_t set) : bits(set) {}
  constexpr Capabilities(std::initializer_list<Capability> members) {
    for (const Capability member : members) bits |= uint64_t{1} << static_cast<int>(member);
  }

  constexpr bool has(Capability one) const { return one == Capability::None || (bits & Capabilities{one}.bits) != 0; }
  constexpr bool empty() const { return bits == 0; }
  constexpr Capabilities operator|(Capabilities other) const { return Capabilities(bits | other.bits); }
  constexpr Capabilities operator&(Capabilities other) const { return Capabilities(bits & other.bits); }
  constexpr Capabilities operator-(Capabilities other) const { return Capabilities(bits & ~other.bits); }

  uint64_t bits = 0;
};

// Whether any environment has it now.
bool anyone_has(Capability capability);

}  // namespace minispot::jvmti
