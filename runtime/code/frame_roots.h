// The references that generated code holds. For the collector, at a safepoint.
#pragma once

#include <cstdint>

#include "base/function_ref.h"

namespace minispot {

class Frame;
class JavaThread;
struct CompiledMethod;

// Each root is visited once, as a Ref that the visitor may change. It may be null.
void visit_frame_roots(JavaThread& thread, FunctionRef<void(uint32_t&)> visit);
void visit_frame_roots(const Frame& frame, FunctionRef<void(uint32_t&)> visit);
void visit_object_constants(CompiledMethod& code, FunctionRef<void(uint32_t&)> visit);

}  // namespace minispot
