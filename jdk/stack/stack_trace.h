// Stack traces: captured as methods and bcis, and turned into StackTraceElements only when someone looks.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "heap/handles.h"
#include "runtime/code/stack_walk.h"

namespace minispot {

class JavaThread;

struct TraceEntry {
  MethodBody& body() const { return *from_low_address<MethodBody>(body_address); }

  uint32_t body_address;
  int32_t bci;
};

// The newest frame is first.
using StackTrace = std::vector<TraceEntry>;

// Of `thread` itself, or of one that is stopped. Handles in the caller's scope keep the methods from being unloaded.
StackTrace capture_stack(JavaThread& thread, JavaFrames frames, size_t max_depth);
// The same without the hidden frames, and as deep as a Throwable's.
StackTrace capture_visible_stack(JavaThread& thread, JavaFrames frames);
// What fillInStackTrace recorded. It lies in the heap, so it is good until the next safepoint.
std::span<TraceEntry> backtrace_of(const Object* throwable);

void fill_stack_trace_element(JavaThread& thread, Handle<Object> element, const MethodBody& body, int bci);
RefArray* new_stack_trace_elements(JavaThread& thread, std::span<const TraceEntry> trace);

}  // namespace minispot
