// The events of the current thread's newest frame.
#pragma once

#include <optional>

#include "runtime/code/interpreter_frame.h"
#include "runtime/java_value.h"
#include "tooling/jvmti/environment.h"

namespace minispot {
class JavaThread;
struct Field;
}  // namespace minispot

namespace minispot::jvmti {

// One that tells only where the frame is: SingleStep or Breakpoint.
void report_position(JavaThread& thread, InterpreterFrame frame, jvmtiEvent event);
void report_entry(JavaThread& thread, InterpreterFrame frame);
// MethodExit and FramePop. It has no result if an exception ends it. Returns the result, which may have moved.
JavaValue report_exit(JavaThread& thread, InterpreterFrame frame, std::optional<JavaValue> result);

void report_throw(JavaThread& thread, InterpreterFrame frame, Handle<Object> exception);
void report_catch(JavaThread& thread, InterpreterFrame frame, Handle<Object> exception);

// If the field is watched. Returns the stored value, which may have moved.
std::optional<JavaValue> report_field_use(JavaThread& thread, Field& field, Handle<Object> object,
                                          std::optional<JavaValue> stored);

// Whether an agent has asked to hear when the frame ends.
bool is_end_awaited(JavaThread& thread, InterpreterFrame frame);

}  // namespace minispot::jvmti
