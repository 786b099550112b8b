// Class unloading. A loader that a marking does not reach goes with all its classes, and with the profile
// entries, assumptions and compiled code that name them. A hidden class that is not strong has a Loader to itself.
//
// A compiler follows pointers from profiles and from the hierarchy to classes that nothing keeps alive, so no class is
// unloaded while one is at work.
#pragma once

#include "runtime/threads/gate.h"

namespace minispot {

struct Class;

// Compilations are inside it. A collection unloads classes only if it holds the gate closed.
Gate& unloading_gate();
bool has_unloadable_loaders();

// Between a major collection and `unload_dead_loaders`.
bool is_dead(const Class& klass);
// With the world stopped, once the code that names dead classes is freed.
void unload_dead_loaders();

}  // namespace minispot
