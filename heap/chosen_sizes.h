// The heap's sizes, from the flags and from what the system allows. The rules for the limit are HotSpot's.
#pragma once

#include "heap/sizing.h"

namespace minispot {

// Returns null, or a message for the user that says why the flags allow no heap.
[[nodiscard]] const char* choose_heap_sizes(HeapSizes& sizes);

}  // namespace minispot
