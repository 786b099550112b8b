// The back end's one entry: LIR in, installed code out.
#pragma once

#include "jit/compilation.h"
#include "jit/lir/lir.h"
#include "jit/view/heap_view.h"
#include "runtime/code/assumptions.h"

namespace minispot {

// Cleans `graph` up, folds instructions into their users, allocates registers, emits machine code and debug info,
// and installs the result under `assumptions`.
CompileResult generate_code(const CompileRequest& request, lir::Graph& graph, const HeapView& heap,
                            std::span<const Assumption> assumptions = {});

}  // namespace minispot
