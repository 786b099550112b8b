// Writes the counters and profiles of runtime/code/profile.h, for tiers 2 and 3 and for the interpreter.
// A site is given by its address or in a register. `object` holds a Ref. Nothing but the flags and kScratch is
// destroyed, and rsp is valid: a rare case pushes a few words.
#pragma once

#include "runtime/code/profile.h"
#include "x64/macro_assembler.h"

namespace minispot {

// Leaves the sign flag set if the Countdown has overflowed.
void count_down(MacroAssembler& masm, const Xbyak::RegExp& countdown);

// `object` is not null.
void profile_receiver(MacroAssembler& masm, const TypeProfile* site, const Xbyak::Reg& object);
void profile_receiver(MacroAssembler& masm, const Reg64& site, const Xbyak::Reg& object);

// `object` may be null.
void profile_type(MacroAssembler& masm, const TypeProfile* site, const Xbyak::Reg& object);
void profile_type(MacroAssembler& masm, const Reg64& site, const Xbyak::Reg& object);
void profile_argument(MacroAssembler& masm, const Xbyak::RegExp& seen_type, const Xbyak::Reg& object);

}  // namespace minispot
