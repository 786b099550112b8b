// The code between java.lang.foreign and C. Both functions throw as `new` does if the code cache is full.
#pragma once

#include "runtime/foreign_call.h"

namespace minispot {

// An entry in Java's convention. Its frame is an exit frame, with no references.
const void* make_downcall(const Downcall& call);
// A C function of any type, which passes its registers to `handler`.
const void* make_upcall(UpcallHandler handler, void* context);

}  // namespace minispot
