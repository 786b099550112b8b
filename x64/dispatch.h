// Selects the callee of an interface call. `klass` holds the receiver's Class* (MacroAssembler::load_class), and may be
// kMethod. The result is in kMethod, ready for call_method(). The arguments survive; kSelector and kCallScratch do not.
// It is no site: a linkage error is thrown by the method that is selected.
#pragma once

#include "x64/macro_assembler.h"

namespace minispot {

struct Selector;

inline constexpr Reg64 kSelector = to_register(Gpr::Rax);

void select_interface(MacroAssembler& masm, const Reg64& klass, const Selector& selector);
// With the Selector* in kSelector.
void select_interface(MacroAssembler& masm, const Reg64& klass);

void generate_interface_miss_stub();

}  // namespace minispot
