// Keeps the floating-point sums of several trips of a nest in the lanes of one vector. Each lane adds in Java's order.
#pragma once

#include "c2/loops/lanes.h"
#include "c2/loops/nest.h"

namespace minispot::c2 {

// The blocks of the loops that jam.cpp builds.
struct JammedBlocks {
  Block* outer_header;
  Block* lead;  // this and `body` have all their checks, and no end yet
  Block* inner_header;
  Block* body;
};

// `trips` has the scalar copies. If it can, it gives each of them its lane for what follows the inner loop, so that
// the scalar sums lose their use.
void keep_sums_in_lanes(Nest& nest, std::span<Substitution> trips, const JammedBlocks& blocks);

}  // namespace minispot::c2
