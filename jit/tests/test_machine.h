// Just enough of a VM to run LIR that never takes a slow path.
#pragma once

#include <utility>

#include "jit/compilation.h"
#include "jit/regalloc/allocation.h"
#include "runtime/classes/method.h"
#include "x64/cpu_features.h"

namespace minispot::lir {

// It takes kCalleeArgumentCount ints, returns their sum, each weighted by its position, and destroys all registers.
inline constexpr int kCalleeArgumentCount = 8;
Method& test_callee();

// A function of one Long, to be built in `graph`.
struct TestProgram {
  Allocation allocate(RegisterSet usable = kAllocatable);
  void run(const Allocation& allocation, void* argument) const;

  Arena arena;
  Graph graph{arena};
  CompileRequest request = {.body = &test_callee().body(), .level = 4};
};

class ScopedCpuFeatures {
 public:
  explicit ScopedCpuFeatures(CpuFeatures features) : real_(std::exchange(current(), features)) {}
  ScopedCpuFeatures(const ScopedCpuFeatures&) = delete;
  ~ScopedCpuFeatures() { current() = real_; }

 private:
  static CpuFeatures& current() { return const_cast<CpuFeatures&>(cpu_features()); }

  CpuFeatures real_;
};

}  // namespace minispot::lir
