// Library methods whose loops are written in C++, with vectors and wide multiplication.
//
// A kernel takes the Java method's own arguments, references decoded. It does the whole job, or it declines before it
// has changed anything: whenever the bytecode would throw, and in rare cases. The kernel is the method's entry, so
// every tier gets it by making an ordinary call, and a declined call goes on in the bytecode. C2 also calls it as a
// leaf.
#pragma once

#include <cstdint>

#include "runtime/code/code_cache.h"

namespace minispot {

struct Method;

// The method's result in the low half, with a high half of zero; or one of these two. See long_runs.h.
using KernelResult = int64_t;
inline constexpr KernelResult kDeclined = -1;
inline constexpr KernelResult kInterrupted = -2;
constexpr KernelResult kernel_result(int32_t value) { return static_cast<uint32_t>(value); }

struct Kernel {
  enum class Effect : uint8_t {
    None,
    WritesBytes,
    WritesChars,
    WritesInts,
    WritesAnyArray,
    WritesOnce,     // it changes what it has read, so if it is interrupted, it must go on and not start again
    EntersRuntime,  // to allocate or to throw: not a leaf, but a RuntimeFunction on Refs that never declines
  };

  // Those of the ciphers' modes decline every call for another cipher. If that is hot, the bytecode takes over.
  bool may_be_replaced() const { return effect == Effect::WritesOnce; }

  const void* function;
  Effect effect;
};

// Null for most methods. A compiler does not inline a method that has one.
const Kernel* kernel_of(const Method& method);

// An entry that tries the method's kernel, and jumps to `fallback` if that declines.
CodeAddress generate_kernel_entry(const Method& method, const void* fallback);

}  // namespace minispot
