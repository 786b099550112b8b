// The back end's one entry: LIR in, installed code out.
#pragma once

#include "jit/compilation.h"
#include "jit/lir/lir.h"
#include "runtime/code/assumptions.h"

namespace minispot {

// Cleans `graph` up, folds instructions into their users, allocates registers, emits machine code and debug info,
// and installs the result under `assumptions`.
// The calling thread is attached to the VM, and lets safepoints pass.
CompileResult generate_code(const CompileRequest& request, lir::Graph& graph,
                            std::span<const Assumption> assumptions = {});

}  // namespace minispot
