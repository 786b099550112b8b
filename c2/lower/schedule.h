// Gives each floating node a block, and a place in it.
//
//     t = x * y;                     if (f) use(x + y);
//     if (f) t = x + y;      =>      else   use(x * y);
//     use(t);
//
// A node may go anywhere on the dominator path from the last of its inputs to the common dominator of its uses. It
// takes the least frequent block on that path, and the latest among equals: out of loops, and down into branches.
// Within the block it comes just before its first use, or at once if that ends the life of the value before it.
//
// The graph is left as it is. After Click, "Global Code Motion / Global Value Numbering", PLDI 1995.
#pragma once

#include <span>
#include <vector>

#include "c2/ir/graph.h"

namespace minispot::c2 {

class Schedule {
 public:
  // `graph` is analyzed.
  explicit Schedule(const Graph& graph);

  // The fixed and the floating nodes in order, but no phis, constants or debug info.
  std::span<Node* const> nodes_of(const Block* block) const { return order_[block->order]; }
  // Null for a constant, and for a node that nothing needs.
  Block* block_of(const Node* node) const { return node->is_fixed() ? node->block : facts_[node->id].block; }

 private:
  struct Facts {
    Block* earliest = nullptr;
    Block* block = nullptr;  // while it is being chosen, the common dominator of the uses
    Node* user = nullptr;    // of those that make code, the last one seen
    uint32_t user_count = 0;
    bool is_found = false;
    bool is_ordered = false;
  };

  template <typename Enter, typename Leave>
  void walk_inputs(Node* root, Enter enter, Leave leave);

  void find_floating_inputs(Node* root);
  Block* earliest_block_of(const Node* node) const;
  void note_use(Node* value, Node* user, Block* where);
  void choose_block(Node* node);

  void order_block(Block* block, std::span<Node* const> floating);
  void append_with_inputs(Node* root, Block* block);
  void append(Node* node, Block* block);
  bool is_waiting_in(const Node* node, const Block* block) const;
  Node* ready_only_user(const Node* value, const Block* block) const;

  Block* entry_;
  bool sinks_;
  std::vector<Facts> facts_;     // by node id
  std::vector<Node*> floating_;  // each after its inputs
  std::vector<std::vector<Node*>> order_;
  std::vector<std::pair<Node*, size_t>> stack_;
};

}  // namespace minispot::c2
