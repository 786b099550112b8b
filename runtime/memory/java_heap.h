// The VM's one heap. Most code needs only allocation.h and collection.h.
#pragma once

#include "heap/heap.h"

namespace minispot {

class JavaThread;

Heap& java_heap();

// For when the TLAB has no room. Collects if need be, and returns null if the heap is exhausted. No safepoint
// follows the allocation, so the caller can write the header.
Object* allocate_outside_tlab(JavaThread& thread, size_t size);

}  // namespace minispot
