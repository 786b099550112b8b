// The passes that transform loops. Each is described in its own file.
#pragma once

#include "c2/ir/pass.h"

namespace minispot::c2 {

bool peel_chains(Compilation& compilation);
bool peel_loops(Compilation& compilation);
bool unroll_short_loops(Compilation& compilation);
bool hoist_invariants(Compilation& compilation);
bool unswitch_loops(Compilation& compilation);
bool count_loops(Compilation& compilation);
bool predicate_range_checks(Compilation& compilation);
bool remove_empty_loops(Compilation& compilation);
bool remove_polls_of_short_loops(Compilation& compilation);
bool vectorize_loops(Compilation& compilation);
bool unroll_loops(Compilation& compilation);
bool cut_loops_into_strips(Compilation& compilation);

}  // namespace minispot::c2
