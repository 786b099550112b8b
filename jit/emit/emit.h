// Turns allocated LIR into machine code and debug info.
#pragma once

#include <optional>

#include "jit/emit/frame_plan.h"
#include "runtime/code/debug_info_writer.h"
#include "runtime/code/machine_code.h"

namespace minispot::lir {

// Null if the code outgrows the assembler's buffer.
std::optional<MachineCode> emit_code(const CompileRequest& request, const Allocation& allocation,
                                     const FramePlan& frame, DebugInfoWriter& debug_info);

}  // namespace minispot::lir
