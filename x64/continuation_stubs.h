// The code that enters and leaves continuations. runtime/continuations/continuation_entry.h describes its frame.
//
// EnterContinuation   Continuation.enterSpecial. Calls Continuation.enter, or thaws and returns into the newest frame.
// ReturnToEntry       Where the oldest frame on the stack returns or unwinds to. Thaws more, and passes the result
//                     or the pending exception on; or with no frame left, goes on as LeaveContinuation does.
// LeaveContinuation   Returns from enterSpecial.
#pragma once

namespace minispot {

struct Method;

// `enter` is Continuation.enter.
void generate_continuation_stubs(Method& enter);

}  // namespace minispot
