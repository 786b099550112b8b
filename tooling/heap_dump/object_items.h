// The classes and the objects of a heap dump.
//
// An analyzer takes for dead whatever no root leads to. So references that Java cannot see are shown too, as statics
// with names in angle brackets: a mirror's own fields, and all that the VM keeps for a loader's classes.
#pragma once

#include "tooling/heap_dump/symbols.h"

namespace minispot::hprof {

// Before the first item: the records of every class, and of its fields' names.
void declare_classes(Symbols& symbols);

void write_classes(Writer& out, Symbols& symbols);
void write_objects(Writer& out, const Symbols& symbols);

}  // namespace minispot::hprof
