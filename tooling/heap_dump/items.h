// The classes, objects, stacks and roots of a heap dump.
//
// An analyzer takes for dead whatever no root leads to. So references that Java cannot see are shown too, as statics
// with names in angle brackets: a mirror's own fields, and all that the VM keeps for a loader's classes.
#pragma once

#include "tooling/heap_dump/dump_file.h"

namespace minispot::hprof {

// With the world stopped.
void write_heap(DumpFile& file);

}  // namespace minispot::hprof
