// Checks the invariants of an analyzed graph, for -XX:+VerifyIR.
#pragma once

#include <string_view>

#include "c2/ir/graph.h"

namespace minispot::c2 {

// Stops the VM, naming the pass that ran last, if the graph is broken.
void verify(const Graph& graph, std::string_view pass);

}  // namespace minispot::c2
