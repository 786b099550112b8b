// Prepares the code after a loop for copies of the loop's body, which leave by the same exits.
//
//     do { x = f(); } while (c); use(x);      =>      do { x = f(); } while (c); y = phi(x); use(y);
//
// This is LLVM's loop-closed SSA form, made for one loop when it is needed.
#pragma once

#include "c2/ir/graph.h"

namespace minispot::c2 {

// Makes all code outside the loop get the loop's values through phis of one input, at the exits. A copy then only
// has to give each of these another input. Changes nothing and returns false if an exception edge leaves the loop,
// or too much depends on it.
bool route_values_through_exits(Graph& graph, const Loop& loop);

// The fixed nodes and phis outside the loop that use `sources`, directly or through floating nodes.
std::vector<Node*> users_outside(const Loop& loop, std::vector<Node*> sources);

}  // namespace minispot::c2
