// Dead store elimination: removes a store that is overwritten before anything can see it.
//
//     o.a = 1; o.a = 3;   =>   o.a = 3;
//
// Walks each block backwards with the cells that are about to be written. A node with a frame state can see them all,
// since a handler or the interpreter may take over there. So can another thread, after a Freeze or a publication:
//
//     cell.a = 1; shared = new Holder(cell); cell.a = 3;   // through Holder's final field, `a` is 1 or 3, never 0
//
// Needs: no Checkpoints, or they hide most dead stores.
#include <algorithm>

#include "c2/memory/memory_cell.h"
#include "c2/passes.h"

namespace minispot::c2 {
namespace {

// Bounds the time for each node.
constexpr size_t kMaxCells = 32;

bool eliminate_in(Graph& graph, const Block* block) {
  bool changed = false;
  std::vector<MemoryCell> doomed;
  for (Node* node = block->last; node != nullptr;) {
    Node* const previous = node->previous;
    const std::optional<MemoryCell> cell = MemoryCell::of(node);
    if (!cell) {
      const Location seen = node->has(kHasState) || node->publishes() ? Location::any() : node->reads();
      std::erase_if(doomed, [&](const MemoryCell& other) { return other.location.overlaps(seen); });
    } else if (node->has(kReads)) {
      std::erase_if(doomed, [&](const MemoryCell& other) { return other.may_be(*cell); });
    } else if (std::find(doomed.begin(), doomed.end(), *cell) != doomed.end()) {
      graph.remove(node);
      changed = true;
    } else {
      if (node->publishes()) doomed.clear();
      if (doomed.size() < kMaxCells) doomed.push_back(*cell);
    }
    node = previous;
  }
  return changed;
}

}  // namespace

bool eliminate_dead_stores(Compilation& compilation) {
  bool changed = false;
  for (const Block* block : compilation.graph.blocks()) changed |= eliminate_in(compilation.graph, block);
  return changed;
}

}  // namespace minispot::c2
