// The LIR as text, for PrintOptoAssembly and for the report of a failed check.
#pragma once

#include <string>

#include "jit/regalloc/allocation.h"

namespace minispot::lir {

std::string to_text(const Allocation& allocation);

}  // namespace minispot::lir
