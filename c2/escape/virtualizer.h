// Runs the nodes of one block on a virtual heap. What it can do to a virtual object, it does there, and the node goes.
// Whatever it does not model makes its operands escape.
#pragma once

#include <optional>
#include <unordered_set>

#include "c2/escape/rewrite_plan.h"

namespace minispot::c2 {

using NodeSet = std::unordered_set<const Node*>;

class Virtualizer {
 public:
  // The allocations in `kept` stay where they are.
  Virtualizer(RewritePlan& plan, const NodeSet& kept) : plan_(plan), graph_(plan.graph()), kept_(kept) {}

  // `nodes` is a block's schedule.
  void run(std::span<Node* const> nodes, VirtualHeap& heap);

 private:
  using Operands = std::vector<Node*>;

  Operands operands_of(const Node* node);
  Operands real_operands_of(const Node* node);
  Node* make_real(Node* node);
  Contents& contents_of(Node* identity) { return heap_->objects.at(identity); }

  void visit_floating(Node* node);
  Node* fold(Node* node, const Operands& operands);
  Node* are_same(Node* a, Node* b);
  Node* has_type(const Node* test, Node* object);
  Node* either(Node* selector, Node* if_virtual, Node* if_real);

  bool virtualize(Node* node, const Operands& operands);
  void keep(Node* node);
  void note_restart_point(const Node* node, Node* state);
  bool allocate(Node* allocation, const Operands& operands);
  std::optional<size_t> slot_of(const Node* access, const Operands& operands);
  bool load(Node* node, const Operands& operands);
  Node* load_from_real_side(Node* node, const Operands& operands);
  bool store(Node* node, const Operands& operands);
  bool store_to_choice(Node* node, size_t slot);
  bool lock(Node* node, Node* object);
  bool unlock(Node* node, Node* object);
  bool copy_elements(Node* copy, const Operands& operands);
  bool can_copy(Node* array, const Node* index, int64_t count);

  RewritePlan& plan_;
  Graph& graph_;
  const NodeSet& kept_;
  VirtualHeap* heap_ = nullptr;
  Node* position_ = nullptr;      // the fixed node being visited, or the next one
  bool has_real_effect_ = false;  // something that cannot be repeated happens at or just before `position_`
};

}  // namespace minispot::c2
