// How many `monitorenter`s are open where a block starts: what a compiler must know to take over a running loop.
#pragma once

#include <optional>

#include "classfile/flow.h"

namespace minispot {

// `flow` is seen from the method's start. Nothing if two paths to any block disagree, or one unlocks more than it has
// locked.
std::optional<int> lock_depth_at(const MethodFlow& flow, int bci);

}  // namespace minispot
