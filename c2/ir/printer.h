// The graph as text: block by block, each floating node before its first use.
#pragma once

#include <string>

#include "c2/ir/graph.h"

namespace minispot::c2 {

std::string to_string(const Node* node);
std::string to_string(const Graph& graph);

}  // namespace minispot::c2
