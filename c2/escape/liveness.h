// Which values are still needed when a block starts. It is worked out for each value on first asking, by walking back
// from its uses. A use by a Pi or a frame state counts where that is used.
#pragma once

#include <unordered_map>

#include "base/bit_set.h"
#include "c2/lower/schedule.h"

namespace minispot::c2 {

class Liveness {
 public:
  // Nodes made from now on are no uses.
  Liveness(const Graph& graph, const Schedule& schedule)
      : graph_(graph), schedule_(schedule), node_limit_(graph.node_limit()) {}

  bool is_live_into(const Node* value, const Block* block);

 private:
  BitSet blocks_entered_by(const Node* value) const;
  std::vector<Block*> blocks_using(const Node* value) const;

  const Graph& graph_;
  const Schedule& schedule_;
  uint32_t node_limit_;
  std::unordered_map<const Node*, BitSet> live_into_;
};

}  // namespace minispot::c2
