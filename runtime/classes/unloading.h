// Class unloading. A loader that a full collection does not reach goes with all its classes, and with the profile
// entries, assumptions and compiled code that name them. A hidden class that is not strong has a Loader to itself.
//
// A compiler follows pointers from profiles and from the hierarchy to classes that nothing keeps alive, so no class is
// unloaded while one is at work.
#pragma once

#include "runtime/threads/gate.h"

namespace minispot {

class JavaThread;
struct Class;

// Compilations are inside it. A collection unloads classes only if it holds the gate closed.
Gate& unloading_gate();
bool has_unloadable_loaders();

// Before a class file of this size is defined. A program can drop loaders for ever without filling the heap, so this
// collects whenever metadata has doubled. Throws OutOfMemoryError if there is no room even then.
void make_room_for_class(JavaThread& thread, size_t file_size);

// Between a full collection and `unload_dead_loaders`.
bool is_dead(const Class& klass);
// With the world stopped, once the code that names dead classes is freed.
void unload_dead_loaders();
uint64_t unloaded_class_count();

}  // namespace minispot
