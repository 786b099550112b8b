// The chances of DeoptimizeALot in generated code: see runtime/code/stress.h.
#pragma once

#include "base/flags.h"
#include "runtime/threads/java_thread.h"
#include "x64/macro_assembler.h"

namespace minispot {

// `slow` makes a runtime call. Emits nothing without the flag.
inline void offer_chance_to_deoptimize(MacroAssembler& masm, const Label& slow) {
  if (!flags.DeoptimizeALot) return;
  masm.sub(masm.qword[kThread + offsetof(JavaThread, chances_until_deoptimization)], 1);
  masm.js(slow, MacroAssembler::T_NEAR);
}

}  // namespace minispot
