#include "jit/regalloc/allocation.h"

namespace minispot::lir {

Allocation::Allocation(Graph& owner, std::span<Block*> reverse_postorder)
    : graph(owner),
      order(reverse_postorder),
      steps(owner.arena.make_array<Step*>(owner.value_count)),
      blocks(owner.arena.make_array<BlockLiveness*>(owner.block_count)) {
  for (uint32_t i = 0; i < order.size(); i++) {
    blocks[order[i]->id] = graph.arena.make<BlockLiveness>(graph.arena);
    liveness(order[i]).order = i;
  }
  for (Block* block : order) {
    for (Block* successor : block->successors) liveness(successor).is_loop_header |= is_back_edge(block, successor);
    if (block->predecessors.size() < 2) continue;
    for (uint32_t edge = 0; edge < block->predecessors.size(); edge++) liveness(block->predecessors[edge]).edge = edge;
  }
}

}  // namespace minispot::lir
