// Reads the library's descriptions of where C has its values.
#pragma once

#include "heap/object.h"
#include "runtime/foreign_call.h"

namespace minispot {

class JavaThread;

// From two arrays of VMStorage. Throws UnsupportedOperationException for a register of the x87.
ForeignMoves read_storages(JavaThread& thread, const RefArray* arguments, const RefArray* results);

}  // namespace minispot
