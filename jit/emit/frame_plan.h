// What a compiled method's prologue has to do, known before any code is emitted.
#pragma once

#include "jit/compilation.h"
#include "jit/regalloc/allocation.h"

namespace minispot::lir {

struct FramePlan {
  bool is_osr = false;
  bool has_frame = false;  // otherwise each slow path builds one
  bool checks_stack = false;
  bool uses_wide_vectors = false;
  int32_t size = 0;          // rbp - rsp
  int32_t stack_needed = 0;  // that, or what the frame may grow to when it is deoptimized
};

// The bytes below rbp that are not for spill slots. For OSR code they cover the interpreter's locals and monitors.
int32_t reserved_frame_bytes(const CompileRequest& request);
FramePlan plan_frame(const CompileRequest& request, const Allocation& allocation);

}  // namespace minispot::lir
