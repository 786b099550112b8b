// Leads some of a merge's edges round its test, for jump threading.
//
//     A, B -> M: p = phi(1, x); if (p) T else F      =>      A -> T;  B -> M: if (x) T else F;  T: p = phi(1, x)
#pragma once

#include "c2/ir/graph.h"

namespace minispot::c2 {

struct Shortcut {
  Node* jump;    // the Goto into the merge
  bool outcome;  // of the test, for those who come this way
};

// `test` is a Guard of the merge, or the If that ends it. What stands before it has no side effect, and is copied onto
// each shortcut. The merge is no loop's header, and keeps at least one edge.
// Returns how many nodes and blocks it has visited.
size_t bypass(Graph& graph, Node* test, std::span<const Shortcut> shortcuts);

}  // namespace minispot::c2
