// The order of the blocks in the machine code. The likeliest successor falls through, a loop's warm blocks stay
// together with the test at the bottom, and cold blocks go last.
//
//     top: if (i >= n) goto end; body; goto top; end:      =>      goto test; top: body; test: if (i < n) goto top;
#pragma once

#include <vector>

#include "c2/ir/graph.h"

namespace minispot::c2 {

std::vector<Block*> lay_out_blocks(const Graph& graph);

}  // namespace minispot::c2
