// The stubs that all tiers share, and the protocols around them. "Site" means that compiled code describes the return
// address in its debug info, and that the interpreter has saved its state in its frame. rsp need not be aligned for a
// stub, but nothing of value may lie below it.
//
// LazyEntry      Every method's first entry. Saves the arguments, asks hooks.entry_for, and jumps on.
// EntryPoll      The slow path of a method's entry: MacroAssembler::poll_at_entry jumps here before there is a frame,
//                with the arguments in place, the method in rbx, in r11 the lowest address that it needs, and in r10
//                the address after the check. Throws StackOverflowError in the caller; or goes on after the check, on
//                the reserved stack; or stops for the safepoint and jumps to [rbx + entry] again, which may by then be
//                other code.
// ResumeKernel   The same for a kernel that was interrupted, with its entry in r11. Stops, and jumps there again.
// Poll           `call`, a site, saves all registers. The slow path of MacroAssembler::poll. Never throws.
// Throw          `call` with the exception in rax (not null), a site; or `leave` and `jmp`, to throw in the caller.
//                Unwinds compiled frames as debug_info.h says. At an interpreter frame it jumps to InterpreterThrow
//                with rbp set and the exception in rax; the interpreter finds the handler, or unlocks and leaves.
// ThrowPending   The same for the thread's pending exception, which it clears.
// Trap           `call`, a site with Resume::Reexecute, saves all registers. Deoptimizes the frame, and never returns.
// End…Call       Where a runtime call goes on that has suspended its virtual thread for a monitor.
//
// A runtime call (MacroAssembler::call_runtime) that throws goes on as Throw does, from its site. Any site of compiled
// code may return into the deoptimizer instead, if the code was invalidated meanwhile.
#pragma once

#include "runtime/code/stub_table.h"

namespace minispot {

// Needs the code cache, and comes before any class is loaded.
void generate_stubs();
// Fills in hooks.lazy_entry and hooks.call_java, once the stubs exist.
void connect_stubs();

}  // namespace minispot
