// PopFrame and ForceEarlyReturn. Each only leaves an order, which the frame carries out when it is next interpreted.
//
//     PopFrame:   the callee keeps its arguments and returns; its caller drops the result, and goes back to the call
#pragma once

#include "runtime/code/interpreter_frame.h"
#include "runtime/threads/java_thread.h"

namespace minispot::jvmti {

// For the thread's newest frame.
bool has_order(JavaThread& thread);

enum class AfterOrder : uint8_t { Nothing, Repeats, Returns };
// `is_exit_reported` if the frame was about to return anyway. If it Returns, it is as Debugger::before_instruction
// says.
AfterOrder carry_out_order(JavaThread& thread, InterpreterFrame frame, bool is_exit_reported);

}  // namespace minispot::jvmti
