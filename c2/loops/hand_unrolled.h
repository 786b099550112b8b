// Recognizes a loop that was unrolled by hand, so that it can be vectorized like the loop that it was made from.
//
//     for (; i < n; i += 2) { a[i] += b[i]; a[i + 1] += b[i + 1]; }      has two copies of a[i] += b[i]
#pragma once

#include <span>

#include "c2/loops/loop_values.h"

namespace minispot::c2 {

// How many times the first `accesses` are repeated by the rest, each time one element further on; or else 1.
// `accesses` are all of the loop's, in order.
int count_copies(LoopValues& values, std::span<Node* const> accesses);

}  // namespace minispot::c2
