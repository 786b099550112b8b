// One agent's connection to the VM, and the phase of the VM's life that decides what it may do.
#pragma once

#include <jvmti.h>

#include <array>
#include <atomic>
#include <string>
#include <vector>

#include "base/function_ref.h"
#include "tooling/jvmti/capabilities.h"

namespace minispot::jvmti {

class TagTable;

// EarlyStart is Start to an environment that can generate an early VMStart, and Primordial to the others.
enum class Phase : uint8_t { OnLoad, Primordial, EarlyStart, Start, Live, Dead };
// When a function may be called, or an event is sent.
enum class Phases : uint8_t { Live, StartOrLive, OnLoadOrLive, OnLoad, Any };

Phase vm_phase();
void enter_phase(Phase phase);

// Since JDK 21.
inline constexpr auto kVirtualThreadStart = static_cast<jvmtiEvent>(87);
inline constexpr auto kVirtualThreadEnd = static_cast<jvmtiEvent>(88);

inline constexpr int kEventCount = kVirtualThreadEnd - JVMTI_MIN_EVENT_TYPE_VAL + 1;
constexpr int index_of(jvmtiEvent event) { return event - JVMTI_MIN_EVENT_TYPE_VAL; }
using EventSet = uint64_t;
constexpr EventSet bit_of(jvmtiEvent event) { return EventSet{1} << index_of(event); }

// Settled when an environment first enables ClassFileLoadHook, by whether it can then retransform classes.
enum class HookKind : uint8_t { Undecided, LoadsOnly, Retransforms };

// It is never freed, so that a call through one that is disposed of gets an error.
struct Environment : _jvmtiEnv {
  // Null if it is none, or is disposed of.
  static Environment* of(jvmtiEnv* given);

  bool has(Capability capability) const { return capabilities.load().has(capability); }
  jvmtiPhase phase() const;
  bool is_in(Phases phases) const;

  std::atomic<bool> is_disposed = false;
  std::atomic<Capabilities> capabilities;
  std::atomic<const void*> storage = nullptr;
  std::atomic<Environment*> next = nullptr;
  std::vector<std::string> native_prefixes;  // kept by properties.cpp
  std::atomic<TagTable*> tags = nullptr;     // kept by tags.cpp

  // Kept by events.cpp.
  std::array<std::atomic<void*>, kEventCount> callbacks{};
  std::atomic<EventSet> enabled_globally = 0;
  std::array<std::atomic<int32_t>, kEventCount> enabling_threads{};
  std::atomic<HookKind> hook_kind = HookKind::Undecided;
};

// Whether one was ever made.
bool has_environments();
// Those that are not disposed of, oldest first. It takes no lock.
void for_each_environment(FunctionRef<void(Environment&)> visit);

}  // namespace minispot::jvmti
