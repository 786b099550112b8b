// The full collection: marks all that is alive, and slides it to the start of the old space, in address order.
//
// Marking uses an explicit stack. A root group that is not permanent is traced only once it is reached; the others
// have their slots cleared, and their classes can be unloaded. One pass then updates and moves each live object.
// Afterwards the young spaces are empty and every card is clean. Time is linear in the live data, plus a little for
// each 512 bytes in use.
#pragma once

#include "heap/generations.h"
#include "heap/references.h"
#include "heap/root_set.h"

namespace minispot {

void collect_full(Generations& generations, ReferenceProcessor& references, RootSet& roots, int64_t soft_lifetime);

}  // namespace minispot
