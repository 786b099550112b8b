// Allocation in generated code. An allocation bumps the thread's TLAB and leaves a Ref to a
// zeroed object with its header in `result`; or it jumps to `slow` with its inputs unchanged, and the caller calls the
// matching function of `entries`. `result` differs from the inputs.
#pragma once

#include "heap/object.h"
#include "x64/macro_assembler.h"

namespace minispot {

// The class is initialized and can be instantiated.
void allocate_instance(MacroAssembler& masm, const Reg64& result, const Class& klass, const Label& slow);
void allocate_instance(MacroAssembler& masm, const Reg64& result, const Reg64& klass, const Label& slow);

// `Unset` is for a caller that writes them all before any safepoint or exit.
enum class Elements : uint8_t { Zero, Unset };

// A negative or huge length goes to `slow`.
void allocate_array(MacroAssembler& masm, const Reg64& result, const Class& array_class, int32_t length,
                    const Label& slow, Elements elements = Elements::Zero);
void allocate_array(MacroAssembler& masm, const Reg64& result, const Class& array_class, const Reg32& length,
                    const Label& slow, Elements elements = Elements::Zero);
void allocate_array(MacroAssembler& masm, const Reg64& result, const Reg64& array_class, const Reg32& length,
                    const Label& slow, Elements elements = Elements::Zero);

// Stub::ZeroToTop zeroes a new object from kScratch on, with the zeros in kFloatScratch. It changes only kScratch.
void generate_zeroing_stub();

namespace entries {

Ref new_instance(JavaThread& thread, Class& klass);
Ref new_array(JavaThread& thread, Class& array_class, int32_t length);

}  // namespace entries
}  // namespace minispot
