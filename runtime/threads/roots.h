// The references that threads, generated code and the VM's tables hold.
#pragma once

#include "heap/root_set.h"

namespace minispot {

// Use it with the world stopped.
RootSet& runtime_roots();

}  // namespace minispot
