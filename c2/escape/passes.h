// The passes that take objects apart, and remove loads, stores and locks. Each is described in its own file.
#pragma once

#include "c2/ir/pass.h"

namespace minispot::c2 {

bool remove_allocations(Compilation& compilation);
bool eliminate_loads(Compilation& compilation);
bool eliminate_dead_stores(Compilation& compilation);
bool merge_locks(Compilation& compilation);
bool allocate_on_stack(Compilation& compilation);

}  // namespace minispot::c2
