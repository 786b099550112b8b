// Stack traces: captured as methods and bcis, and turned into StackTraceElements only when someone looks.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "heap/handles.h"

namespace minispot {

class JavaThread;
struct Method;

struct TraceEntry {
  Method& method() const { return *from_low_address<Method>(method_address); }

  uint32_t method_address;
  int32_t bci;
};

// The newest frame is first.
using StackTrace = std::vector<TraceEntry>;

// The frames of `target`, which is `thread` or is stopped, with the hidden ones.
// Handles in the caller's scope keep the methods from being unloaded.
StackTrace capture_stack(JavaThread& thread, const JavaThread& target, size_t max_depth);

// What fillInStackTrace recorded. It lies in the heap, so it is good until the next safepoint.
std::span<TraceEntry> backtrace_of(const Object* throwable);

void fill_stack_trace_element(JavaThread& thread, Handle<Object> element, const Method& method, int bci);
RefArray* new_stack_trace_elements(JavaThread& thread, std::span<const TraceEntry> trace);

}  // namespace minispot
