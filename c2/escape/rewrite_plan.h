// One attempt at removing allocations: the virtual objects, and the edits that it has queued. The graph's blocks stay
// as they are until `apply`, so a loop can be walked again, and a whole attempt can be dropped.
#pragma once

#include <array>
#include <functional>
#include <unordered_map>

#include "c2/escape/virtual_heap.h"

namespace minispot::c2 {

// What the walk over one block decided.
struct BlockPlan {
  // All that goes before one node is allocated first, then locked, and only then used.
  enum Phase { kAllocate, kLock, kRewire, kPhaseCount };

  struct Escape {
    const Virtual* object;
    const Node* use;
    Node* allocation;
  };
  struct ElidedLock {
    const Virtual* object;
    const Node* enter;
  };

  std::array<std::vector<std::function<void()>>, kPhaseCount> edits;
  std::vector<Node*> removed_allocations;
  std::vector<Escape> escapes;
  std::vector<ElidedLock> elided_locks;
  std::vector<const Virtual*> refused;  // these cannot be virtual after all, so the attempt has failed
};

class RewritePlan {
 public:
  // The nodes from `node_limit` on were made by earlier attempts. Most attempts are dropped, and frame states are most
  // of the work. So a draft leaves them as they are, and cannot be applied.
  RewritePlan(Graph& graph, uint32_t node_limit, bool is_draft);

  Graph& graph() const { return graph_; }
  BlockPlan& of(const Block* block) { return blocks_[block->order]; }
  std::span<const BlockPlan> blocks() const { return blocks_; }

  Virtual& add_virtual(Class& klass, size_t length, bool is_box);
  Virtual& virtual_of(const Node* identity) { return virtuals_.at(identity); }

  // What `node` stands for in `heap`.
  Node* resolve(Node* node, const VirtualHeap& heap);
  // `node` stands for `value` from here on; null makes it stand for itself.
  void define(Node* node, Node* value, VirtualHeap& heap);
  // `state` with what its values stand for, and with the contents of the virtual objects among them.
  Node* describe(Node* state, const VirtualHeap& heap);

  // Queued edits. New nodes go before `position`.
  void insert(Node* position, Node* node, BlockPlan::Phase phase = BlockPlan::kRewire);
  void add_phi(Block* block, Node* phi);
  void set_input(Node* node, size_t index, Node* input);
  void remove(Node* node);
  // Runs a copy of `access`, on `operands`, only where the Choice among them is real. Returns what it gives there.
  Node* access_if_real(Node* access, std::vector<Node*> operands);

  // Then it cannot be applied.
  bool has_grown_too_large() const { return has_grown_too_large_; }
  void apply();

 private:
  Node* narrow(Node* value, const Node* pi);

  Graph& graph_;
  const bool is_draft_;
  std::vector<BlockPlan> blocks_;    // by Block::order
  std::vector<Node*> replacements_;  // by id: the real value that takes a node's place everywhere
  std::unordered_map<const Node*, Virtual> virtuals_;
  bool has_grown_too_large_ = false;
};

}  // namespace minispot::c2
