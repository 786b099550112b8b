// Replaces a compiled frame by one interpreter frame for each of its scopes.
//
// It is entered from a trap, or when control returns to a frame that was marked (Frame::deoptimize_on_return). The
// compiled frame stays on the stack until the very end, so while objects are being rematerialized the collector keeps
// its references up to date as it would at any other call. The new frames are built in a buffer, after the last
// safepoint, and the trap stub copies them into place.
//
// Reports: Deoptimized.
#pragma once

namespace minispot {

class JavaThread;
struct Continuation;

// Hooks::deoptimize. The result is good until the thread deoptimizes again.
const Continuation* deoptimize(JavaThread& thread);

}  // namespace minispot
