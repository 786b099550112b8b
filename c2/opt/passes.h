// The passes that work on checks, branches and arithmetic. Each is described in its own file.
#pragma once

#include "c2/ir/pass.h"

namespace minispot::c2 {

bool eliminate_checks(Compilation& compilation);
bool thread_jumps(Compilation& compilation);
bool expand_boxes(Compilation& compilation);
bool expand_short_copies(Compilation& compilation);
bool drop_checkpoints(Compilation& compilation);
bool convert_if_chains(Compilation& compilation);
bool convert_to_selects(Compilation& compilation);
bool reduce_strength(Compilation& compilation);

}  // namespace minispot::c2
