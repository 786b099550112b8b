// Turns allocated LIR into machine code and debug info.
#pragma once

#include <optional>

#include "jit/emit/frame_plan.h"
#include "runtime/code/debug_info_writer.h"
#include "runtime/code/machine_code.h"

namespace minispot::lir {

inline constexpr int kPlainLevel = 1;
inline constexpr int kOptimizingLevel = 4;

// Code that counts is soon replaced, so it is not worth polishing.
inline bool is_final_code(const CompileRequest& request) {
  return request.level == kPlainLevel || request.level == kOptimizingLevel;
}

// Null if the code outgrows the assembler's buffer.
std::optional<MachineCode> emit_code(const CompileRequest& request, const Allocation& allocation,
                                     const FramePlan& frame, DebugInfoWriter& debug_info);

}  // namespace minispot::lir
