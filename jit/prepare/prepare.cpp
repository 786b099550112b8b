#include "jit/prepare/prepare.h"

namespace minispot::lir {

std::span<Block*> prepare(Graph& graph) {
  std::span<Block*> order = normalize_edges(graph);
  remove_dead_values(graph);
  fold_instructions(graph);
  return order;
}

}  // namespace minispot::lir
