// How java.lang.foreign's calls move their values. The library has split structs and checked lifetimes already, so
// each value is a primitive, or an array that stands for its address.
#pragma once

#include <compare>
#include <cstdint>
#include <vector>

#include "runtime/code/calling_convention.h"

namespace minispot {

// Where C has one value.
struct ForeignMove {
  enum class Place : uint8_t {
    Gpr,
    Xmm,
    Stack,
    Function,       // the address to call
    ReturnBuffer,   // the address of the memory for a result in several registers
    CapturedState,  // the address at which to store errno
    Offset,         // no place of its own: it is added to the address of the object before it
  };

  Place place;
  int32_t number;  // of the register, or the offset in bytes among the stack arguments

  // What it takes in a return buffer.
  int buffer_bytes() const { return place == Place::Xmm ? 2 * kWordSize : kWordSize; }
  auto operator<=>(const ForeignMove&) const = default;
};

struct ForeignMoves {
  std::vector<ForeignMove> arguments;  // one for each argument of Java's
  std::vector<ForeignMove> results;    // if there are several, they go through a return buffer

  auto operator<=>(const ForeignMoves&) const = default;
};

struct Downcall {
  std::vector<BasicType> argument_types;
  BasicType result_type;
  ForeignMoves moves;
  bool is_critical;  // the thread stays Running

  auto operator<=>(const Downcall&) const = default;
};

// The registers of a C function, as it is entered and as it returns.
struct ForeignRegisters {
  uint64_t gprs[kGprCount];
  uint64_t xmms[kArgumentXmmCount];
  const std::byte* stack_arguments;
};

using UpcallHandler = void (*)(void* context, ForeignRegisters& registers);

}  // namespace minispot
