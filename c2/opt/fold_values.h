// The half of `simplify` that leaves control as it is.
#pragma once

#include "c2/ir/graph.h"

namespace minispot::c2 {

// Folds and numbers every node whose inputs have changed, and all that follows from it. Needs: an analyzed graph with
// no dead nodes.
void fold_values(Graph& graph);

}  // namespace minispot::c2
