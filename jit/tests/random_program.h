// Random LIR programs: any control flow, irreducible loops included, over more variables than there are registers.
#pragma once

#include <array>

#include "jit/lir/lir.h"

namespace minispot::lir {

// A program's one parameter is the address of this. It starts from these values, and leaves its results here.
struct ProgramMemory {
  static constexpr int kLength = 32;

  std::array<int32_t, kLength> ints;
  std::array<int64_t, kLength> longs;
  std::array<float, kLength> floats;
  std::array<double, kLength> doubles;
  std::array<uint32_t, kLength> references;

  static ProgramMemory random(uint64_t seed);
  // All NaNs count as one.
  bool has_same_values(const ProgramMemory& other) const;
};

// The program ends, takes no exit and throws nothing.
void build_random_program(Graph& graph, uint64_t seed);

}  // namespace minispot::lir
