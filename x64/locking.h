// The uncontended paths of monitorenter and monitorexit. `object` holds a Ref that is not null, and survives; `temp` is
// destroyed. On a jump to `slow` nothing has been done, and the caller calls the matching function of `entries`.
// The rarer paths are emitted later, so `slow` must be a label that the assembler keeps.
#pragma once

#include "heap/object.h"
#include "x64/macro_assembler.h"

namespace minispot {

void lock_object(MacroAssembler& masm, const Reg64& object, const Reg64& temp, const Label& slow);
void unlock_object(MacroAssembler& masm, const Reg64& object, const Reg64& temp, const Label& slow);

namespace entries {

// May wait or suspend a virtual thread, and never throws.
void monitor_enter(JavaThread& thread, Ref object);
// Reaches a safepoint only to throw IllegalMonitorStateException.
void monitor_exit(JavaThread& thread, Ref object);

}  // namespace entries
}  // namespace minispot
