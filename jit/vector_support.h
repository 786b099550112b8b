// What this processor lets a vectorizer ask of the back end.
#pragma once

#include "jit/lir/lir.h"

namespace minispot::lir {

// The narrower types work too.
Type widest_vector();
// For Builder::vector_binary and vector_unary.
bool supports_vector(Op op, BasicType lane);
bool supports_shift_by_lanes(Op op, BasicType lane);
bool supports_blend(Type vector);
bool supports_reduction(Op op, BasicType lane);
bool supports_lane_conversion(BasicType to, BasicType from);

}  // namespace minispot::lir
