// Simple questions about a loop, and the order in which passes visit loops.
#pragma once

#include "base/function_ref.h"
#include "c2/ir/pass.h"

namespace minispot::c2 {

// Inner loops first. `transform` may change control, and says whether it changed anything. New loops are not visited.
bool transform_loops(Graph& graph, FunctionRef<bool(Loop&)> transform);
// Does that and simplifies, until a round changes nothing.
bool transform_loops_in_rounds(Compilation& compilation, int most_rounds, FunctionRef<bool(Loop&)> transform);

// How often the header runs for each entry, by the profile.
double expected_trips(const Loop& loop);
bool any_node_in(const Loop& loop, FunctionRef<bool(const Node*)> has_property);
bool is_common_in(const Loop& loop, const Node* node);
// Whether most trips make a call or take a lock, beside which the loop's own cost is small.
bool is_dominated_by_calls(const Loop& loop);
// The inputs that the header's phis get from the edge Loop::kEntry or Loop::kBack.
std::vector<Node*> phi_inputs(const Loop& loop, size_t edge);

}  // namespace minispot::c2
