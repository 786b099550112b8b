// Replaces a compiled frame by one interpreter frame for each of its scopes.
//
//     | caller            |          | caller                    |
//     | run, compiled,    |    =>    | run, at its call of step  |    keeps the compiled frame's rbp
//     |   step inlined    |          | step, at the failed check |
//
// It is entered from a trap, or when control returns to a frame that was marked (Frame::deoptimize_on_return). The
// compiled frame stays on the stack until the very end, so while objects are being rematerialized the collector keeps
// its references up to date as it would at any other call. The new frames are built in a buffer, after the last
// safepoint, and the trap stub copies them into place.
//
// Needs: the site's debug info (runtime/code/debug_info.h), and stack for the new frames, which the compiled method's
// entry has checked. Leaves: every object on the heap and every lock held, as if the interpreter had run all along.
// Reports: Deoptimized. After Hölzle, Chambers and Ungar, "Debugging Optimized Code with Dynamic Deoptimization",
// PLDI 1992.
#pragma once

namespace minispot {

class JavaThread;
struct Resumption;

// Hooks::deoptimize. The result is good until the thread deoptimizes again.
const Resumption* deoptimize(JavaThread& thread);

}  // namespace minispot
