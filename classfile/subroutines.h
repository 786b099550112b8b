// Removes jsr and ret from old code, so that the interpreter, the collector and the compilers never see them.
#pragma once

#include "classfile/class_file.h"

namespace minispot {

// Code that is malformed, or that would outgrow a method's limits, is left as it is, for linking to reject.
void inline_subroutines(CodeInfo& code, Allocate allocate);

}  // namespace minispot
