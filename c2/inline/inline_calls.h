// Inlines the calls that the parser has left, the most frequent first, until the budget is spent.
#pragma once

#include "c2/ir/pass.h"

namespace minispot::c2 {

// Also takes virtual calls and method handles whose targets other passes have since made known.
// Needs: Checkpoints. Reports: InlineDecided.
bool inline_calls(Compilation& compilation);
// Reports why each call that inlining has kept open is still a call.
bool settle_calls(Compilation& compilation);

}  // namespace minispot::c2
