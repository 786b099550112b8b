// The full collection: marks all that is alive, and slides it to the start of the old space, in address order.
//
//                old          survivor   eden
//     before:  | A x B y C  | S        | z D  |      x, y and z are dead
//     after:   | A B C S D  |          |      |      A has not moved
//
// After the marking (marker.h), one pass updates and moves each live object. One is enough because the marks alone
// give every new address.
// Time is linear in the live data, plus a little for each 512 bytes in use.
//
// Needs: the TLABs retired. Leaves: the young spaces empty, and every card clean.
#pragma once

#include "heap/generations.h"
#include "heap/references.h"
#include "heap/root_set.h"

namespace minispot {

// The last three are as for a Marker.
void collect_full(Generations& generations, References& references, RootSet& roots, int64_t soft_lifetime,
                  WordMap& marks, Ref* work);

}  // namespace minispot
