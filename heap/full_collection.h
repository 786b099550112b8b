// The full collection: marks all that is alive, and slides it to the start of the old space, in address order.
//
//                old          survivor   eden
//     before:  | A x B y C  | S        | z D  |      x, y and z are dead
//     after:   | A B C S D  |          |      |      A has not moved
//
// Marking uses an explicit stack. A root group that is not permanent is traced only once it is reached; the others
// have their slots cleared, and their classes can be unloaded. One pass then updates and moves each live object.
// One is enough because the marks alone give every new address (live_map.h).
// Time is linear in the live data, plus a little for each 512 bytes in use.
//
// Needs: the TLABs retired. Leaves: the young spaces empty, and every card clean.
#pragma once

#include "heap/generations.h"
#include "heap/live_map.h"
#include "heap/references.h"
#include "heap/root_set.h"

namespace minispot {

size_t full_work_bytes(const SpaceLimits& limits);

// `soft_lifetime` is as for ReferenceProcessor::begin_discovery. `live` is clear, and `work` has the size above.
void collect_full(Generations& generations, ReferenceProcessor& references, RootSet& roots, int64_t soft_lifetime,
                  LiveMap& live, Ref* work);

}  // namespace minispot
