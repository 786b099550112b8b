// StackOverflowError, made in the headroom below a thread's stack limit.
#pragma once

namespace minispot {

class JavaThread;

// Leaves the error pending, and returns. May collect.
void raise_stack_overflow(JavaThread& thread);

}  // namespace minispot
