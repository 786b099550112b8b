// The end of C2's pipeline: from the optimized graph to installed code.
#pragma once

#include "c2/ir/pass.h"

namespace minispot::c2 {

// Needs: an analyzed graph with no Box in it.
CompileResult lower_and_install(Compilation& compilation);

}  // namespace minispot::c2
