// The checks of a loop over a memory segment: of its offsets, which are longs, and of their alignment.
//
//     for (i = 0; i < n; i++) {                      guard(n == 0 || (c < size && 4 * (n - 1) < size - c));
//       guard(4L * i + c < size);             =>     guard((address & 3) == 0);
//       guard(((address + 4L * i) & 3) == 0); ...    for (i = 0; i < n; i++) ...
//
// No wider type can hold the last offset. So the predicates bound the number of trips and the step, and then compare
// the distance travelled with the room that the first offset leaves.
#pragma once

#include "c2/loops/counted_loop.h"

namespace minispot::c2 {

// Each gives an invariant condition under which `guard` passes on every trip. Null if it is not such a check.
Node* condition_for_long_range(LoopValues& values, const CountedLoop& counted, Node* guard);
Node* condition_for_alignment(LoopValues& values, Node* guard);

}  // namespace minispot::c2
