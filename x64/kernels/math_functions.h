// Math's transcendental functions. The specification allows them an error of one unit in the last place, so they need
// not be StrictMath's; but a program must not see a result change as it warms up, so all tiers call these.
#pragma once

#include "runtime/code/code_cache.h"

namespace minispot {

struct Method;

// A pure C function with the method's own parameters and result. Null for other methods. Math.fma has one too,
// because its bytecode computes in BigDecimal; a compiler prefers the instruction.
const void* math_function_of(const Method& method);

CodeAddress generate_math_entry(const Method& method);

}  // namespace minispot
