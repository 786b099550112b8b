// C1, the quick compiler: one pass from bytecode to LIR (parser.h), which then goes to the shared back end.
#pragma once

#include "jit/compilation.h"

namespace minispot::c1 {

// Level 1 is plain code, level 2 also counts calls and back edges, and level 3 writes a full profile.
CompileResult compile(const CompileRequest& request);

}  // namespace minispot::c1
