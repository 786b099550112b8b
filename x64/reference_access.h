// How generated code reads and writes the references in objects. Only this knows the collector's barrier.
#pragma once

#include "x64/macro_assembler.h"

namespace minispot {

void load_reference(MacroAssembler& masm, const Reg32& result, const Xbyak::RegExp& address);
// These three overwrite kScratch and the flags.
void store_reference(MacroAssembler& masm, const Xbyak::RegExp& address, const Reg32& value);
// As `lock cmpxchg`: the expected value is in eax, and is replaced by the one that was found.
void compare_and_exchange_reference(MacroAssembler& masm, const Xbyak::RegExp& address, const Reg32& value);
// For the compilers, which choose the instruction that writes, and put this after it.
void write_barrier(MacroAssembler& masm, const Xbyak::RegExp& address);

}  // namespace minispot
