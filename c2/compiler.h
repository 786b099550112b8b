// C2, the optimizing compiler: bytecode to a graph, a pipeline of passes, and then LIR.
#pragma once

#include "jit/compilation.h"

namespace minispot::c2 {

CompileResult compile(const CompileRequest& request);

// Whether -XX:DisablePass takes this name.
bool can_disable(std::string_view name);

}  // namespace minispot::c2
