// What is left of the Vector API's objects once the pass "unbox-vectors" has done what it can.
#pragma once

#include "c2/ir/graph.h"

namespace minispot::c2 {

// Turns each BoxVector into two allocations, and each UnboxVector into two loads.
void expand_vector_boxes(Graph& graph);

// Such a load gives the same each time, wherever its array is available.
inline bool loads_payload(const Node* node) { return node->is(Op::LoadVector) && node->details.field != nullptr; }

}  // namespace minispot::c2
