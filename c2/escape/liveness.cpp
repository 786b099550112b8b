#include "c2/escape/liveness.h"

#include <unordered_set>

namespace minispot::c2 {

bool Liveness::is_live_into(const Node* value, const Block* block) {
  const auto [known, is_new] = live_into_.try_emplace(value);
  if (is_new) known->second = blocks_entered_by(value);
  return known->second.contains(block->order);
}

BitSet Liveness::blocks_entered_by(const Node* value) const {
  BitSet entered(graph_.arena(), graph_.blocks().size());
  const Block* definition = schedule_.block_of(value);
  std::vector<Block*> pending = blocks_using(value);
  while (!pending.empty()) {
    const Block* block = pending.back();
    pending.pop_back();
    if (block == definition || entered.contains(block->order)) continue;
    entered.add(block->order);
    pending.insert(pending.end(), block->predecessors.begin(), block->predecessors.end());
  }
  return entered;
}

std::vector<Block*> Liveness::blocks_using(const Node* value) const {
  std::vector<Block*> blocks;
  std::vector<const Node*> names = {value};
  std::unordered_set<const Node*> seen;
  while (!names.empty()) {
    const Node* name = names.back();
    names.pop_back();
    for (const Node* user : name->uses()) {
      if (user->id >= node_limit_) continue;
      if (user->is(Op::Pi) || user->has(kDebugInfo)) {
        if (seen.insert(user).second) names.push_back(user);
      } else if (user->is(Op::Phi)) {
        for (size_t i = 0; i < user->input_count(); i++) {
          if (user->in(i) == name) blocks.push_back(user->block->predecessors[i]);
        }
      } else if (Block* block = schedule_.block_of(user)) {
        blocks.push_back(block);
      }
    }
  }
  return blocks;
}

}  // namespace minispot::c2
