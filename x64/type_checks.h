// Subtype tests. `klass` and `super` hold a Class*, and survive. Each falls through if it does not jump.
#pragma once

#include "x64/macro_assembler.h"

namespace minispot {

struct Class;

void jump_if_subtype(MacroAssembler& masm, const Reg64& klass, const Class& super, const Label& target);
void jump_unless_subtype(MacroAssembler& masm, const Reg64& klass, const Class& super, const Label& target);
void jump_unless_subtype(MacroAssembler& masm, const Reg64& klass, const Reg64& super, const Label& target);

void generate_subtype_check_stub();

}  // namespace minispot
