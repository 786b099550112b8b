// The library's quicksort of ints, for the ranges that are short enough to need no safepoint. Needs AVX2.
#pragma once

#include "heap/object.h"
#include "x64/kernels/kernels.h"

namespace minispot::kernels {

// The bytecode splits a longer range, and calls this for the parts.
KernelResult sort_ints(Object* sorter, Array* array, int32_t depth, int32_t low, int32_t high);

}  // namespace minispot::kernels
