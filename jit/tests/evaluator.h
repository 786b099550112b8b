// The meaning of the LIR, in plain C++, for what the random programs use.
#pragma once

#include "jit/tests/random_program.h"

namespace minispot::lir {

// `graph` is as the builder left it.
void evaluate(const Graph& graph, ProgramMemory& memory);

}  // namespace minispot::lir
