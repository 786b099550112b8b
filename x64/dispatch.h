// Selects the callee of a virtual or interface call. `klass` holds the receiver's Class* (MacroAssembler::load_class),
// and may be kMethod. The result is in kMethod, ready for call_method(). The arguments survive; rax and kCallScratch
// do not. Neither is a site: a linkage error is thrown by the method that is selected.
#pragma once

#include "x64/macro_assembler.h"

namespace minispot {

struct Selector;

void select_virtual(MacroAssembler& masm, const Reg64& klass, int vtable_index);
void select_virtual(MacroAssembler& masm, const Reg64& klass, const Reg64& vtable_index);

void select_interface(MacroAssembler& masm, const Reg64& klass, const Selector& selector);
// With the Selector* in rax.
void select_interface(MacroAssembler& masm, const Reg64& klass);

void generate_interface_miss_stub();

}  // namespace minispot
