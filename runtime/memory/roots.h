// Collections with the roots that threads, generated code and the VM's tables hold. These need the world stopped.
#pragma once

#include "heap/heap.h"

namespace minispot {

class JavaThread;

// Some of them may refer to objects in its stack region.
void visit_thread_roots(JavaThread& thread, RefVisitor visitor);

// True for a major collection. That also frees dead code, and if `may_unload`, dead classes.
bool collect_with_runtime_roots(Heap& heap, Collection kind, bool may_unload);
void verify_with_runtime_roots(Heap& heap, std::string_view moment);

}  // namespace minispot
