// The back end's one entry: LIR in, installed code out.
#pragma once

#include "jit/compilation.h"
#include "jit/lir/lir.h"

namespace minispot {

class View;

// Cleans `graph` up, folds instructions into their users, allocates registers, emits machine code and debug info,
// and installs the result under the assumptions that `view` has noted.
CompileResult generate_code(const CompileRequest& request, lir::Graph& graph, View& view);

}  // namespace minispot
