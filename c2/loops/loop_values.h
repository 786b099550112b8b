// How the values that a loop uses change from one trip to the next.
#pragma once

#include <optional>
#include <unordered_map>

#include "c2/ir/graph.h"

namespace minispot::c2 {

// On trip t, counted from 0, the value is `first + step * t`, wrapped to its kind. Both parts are invariant.
struct Affine {
  Node* first;
  Node* step;
};

class LoopValues {
 public:
  LoopValues(Graph& graph, const Loop& loop) : graph(graph), loop(loop) {}

  // Whether it depends on no fixed node of the loop. Answers are remembered, so a pass that moves nodes out of the
  // loop does that in order, before it asks about their users. Null is invariant.
  bool is_invariant(Node* node);
  // Of a comparison that has an invariant operand: the index of the other.
  std::optional<size_t> changing_operand(const Node* test);
  std::optional<Affine> affine(Node* node) { return affine(node, 0); }
  // What each trip adds to a phi of the header, if that is invariant. Otherwise null.
  Node* step_of(Node* phi) { return distance_from(phi, phi->in(Loop::kBack), 0); }

  // Then the phi stays affine when it is widened.
  void note_never_wraps(const Node* phi) { counter_ = phi; }

  // The nodes that make code on a trip, fixed or floating.
  size_t size();

  Graph& graph;
  const Loop& loop;

 private:
  std::optional<bool> known_invariance(const Node* node) const;
  std::optional<Affine> affine(Node* node, int depth);
  std::optional<Affine> widened_affine(Node* narrow, int depth);
  bool never_wraps(Node* narrow);
  Node* distance_from(const Node* phi, Node* node, int depth);

  std::unordered_map<const Node*, bool> is_invariant_;
  const Node* counter_ = nullptr;
};

// Rebuilds the values of a loop on stand-ins for its fixed nodes.
class Substitution {
 public:
  // `phis` stand in for those of the header.
  explicit Substitution(LoopValues& values, std::span<Node* const> phis = {}) : values_(values) {
    for (size_t i = 0; i < phis.size(); i++) set(values.loop.header->phis[i], phis[i]);
  }

  void set(const Node* fixed, Node* stand_in) { known_[fixed] = stand_in; }
  // All fixed nodes of the loop that `node` depends on have been set.
  Node* of(Node* node);
  std::vector<Node*> of(std::span<Node* const> nodes);
  Node* append_copy(Block* block, const Node* fixed) {
    return values_.graph.append(block, values_.graph.copy(fixed, of(fixed->inputs())));
  }

 private:
  LoopValues& values_;
  std::unordered_map<const Node*, Node*> known_;
};

}  // namespace minispot::c2
