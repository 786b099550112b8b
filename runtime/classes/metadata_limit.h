// The limit on the memory for classes, and the collections that keep a program under it.
//
// Metadata and root slots are also taken where nothing may fail or collect: in dispatch, in deoptimization, by the
// compilers. So whatever can fail leaves some of both to spare, and whatever can do without does:
//
//     a definition                     fails beyond metadata_limit(), and leaves a large margin
//     linking, and a new array class   fail once there is little to spare
//     profiles, interface tables       are then left out, and nothing more is compiled
#pragma once

#include <cstddef>

namespace minispot {

class JavaThread;

// Takes the addresses of metadata and root slots. False if they are taken or the system refuses.
[[nodiscard]] bool reserve_class_memory();
// -XX:MaxMetaspaceSize, or else all that classes can have. What an image holds does not count.
size_t metadata_limit();

// Before a definition takes `size` bytes. A program can drop loaders for ever without filling the heap, so this
// collects whenever metadata has doubled. Throws OutOfMemoryError if there is no room even then.
void make_room_for_class(JavaThread& thread, size_t size);
// After classes were unloaded, which may be long after it was asked for.
void note_unloading();

bool has_spare_metadata();
// Collects if there is none, and then throws OutOfMemoryError if there still is none.
void require_spare_metadata(JavaThread& thread);

}  // namespace minispot
