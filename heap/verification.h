// -XX:+VerifyHeap: an independent check of everything that the roots reach.
#pragma once

#include <string>

#include "heap/generations.h"
#include "heap/root_set.h"

namespace minispot {

// Describes the first fault, or returns an empty string. Each reference must lead to an object with a plausible
// class and size in a space that is in use, and each one from an old object to a young one must be on a dirty card.
// None may lead into a gap, so just after a concurrent marking this checks it against a trace with the world stopped.
std::string find_heap_fault(Generations& generations, RootSet& roots);

}  // namespace minispot
