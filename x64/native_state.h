// Around a call of native code that may take long: the thread is Native meanwhile, and its exit frame is set.
#pragma once

#include "x64/macro_assembler.h"

namespace minispot {

void enter_native_state(MacroAssembler& masm);
// Restores Java's floating-point mode, and stops for a safepoint if there is one. It keeps rax and xmm0, and what C
// keeps. rsp is aligned.
void leave_native_state(MacroAssembler& masm);

}  // namespace minispot
