// How generated code names a C++ function: by the low address of a row in a table, so that no code holds an address
// that changes from one process to the next.
#pragma once

#include <cstdint>
#include <span>
#include <type_traits>

namespace minispot {

class JavaThread;

struct FunctionRow {
  const void* function;
  bool narrow_result;  // the C convention leaves the upper half of such a result undefined
};

// Makes the row on first use. Any thread may call it.
const FunctionRow& function_row(const void* function, bool narrow_result);
// For disassembly. Null if there is no row at `address`.
const void* function_in_row(const void* address);
// For images, while no code is being generated.
std::span<FunctionRow* const> all_function_rows();

// A function that takes the thread, so it may collect, throw, call Java and walk the stack. It runs inside a
// HandleScope, and may also throw by leaving an exception pending.
// Its other parameters (at most five) and its result are ints, longs, Refs, pointers or C++ references.
class RuntimeFunction {
 public:
  template <typename Result, typename... Parameters>
  RuntimeFunction(Result (*function)(JavaThread&, Parameters...))
      : row_(&function_row(reinterpret_cast<const void*>(function), is_narrow<Result>())) {
    static_assert(sizeof...(Parameters) <= 5 && !(std::is_floating_point_v<Parameters> || ...));
  }
  RuntimeFunction(const void* function, bool narrow_result) : row_(&function_row(function, narrow_result)) {}

  const FunctionRow& row() const { return *row_; }

 private:
  template <typename Result>
  static constexpr bool is_narrow() {
    if constexpr (std::is_void_v<Result> || std::is_reference_v<Result>) {
      return false;
    } else {
      static_assert(sizeof(Result) >= sizeof(uint32_t) && !std::is_floating_point_v<Result>);
      return sizeof(Result) == sizeof(uint32_t);
    }
  }

  const FunctionRow* row_;
};

// Any C function that neither collects nor throws.
class LeafFunction {
 public:
  template <typename Result, typename... Parameters>
  LeafFunction(Result (*function)(Parameters...)) : LeafFunction(reinterpret_cast<const void*>(function)) {}
  explicit LeafFunction(const void* function) : row_(&function_row(function, false)) {}

  const FunctionRow& row() const { return *row_; }

 private:
  const FunctionRow* row_;
};

}  // namespace minispot
