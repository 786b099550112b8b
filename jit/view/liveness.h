// The locals that compiled code has to keep for the interpreter.
#pragma once

#include "classfile/flow.h"
#include "runtime/debugging/debugger.h"

namespace minispot {

inline LocalLiveness liveness_of(Arena& arena, const MethodBody& body, const MethodFlow& flow) {
  const FrameShapes* shapes = debugging.is_prepared ? arena.make<FrameShapes>(arena, body.pool(), *body.info) : nullptr;
  return {arena, flow, shapes != nullptr && shapes->is_consistent() ? shapes : nullptr};
}

}  // namespace minispot
