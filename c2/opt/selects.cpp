// Turns a branch that only chooses between cheap values into conditional moves, if it looks hard to predict.
//
//     if (x < limit) count++;      =>      count = x < limit ? count + 1 : count;   // no jump
//
// A choice that folds into a condition, a minimum or a maximum is made whatever its probability.
// Needs: no Checkpoints.
#include <algorithm>

#include "c2/passes.h"

namespace minispot::c2 {
namespace {

constexpr int kMaxSelectRounds = 3;  // for choices inside choices
constexpr double kMinProbabilityOfASide = 0.1;
constexpr int kMaxCost = 6;

// Of computing `value` on a path that does not need it. What has other users is taken to be there anyway.
int cost_of(const Node* value, int budget) {
  if (value == nullptr || value->is_fixed() || value->is_constant() || value->uses().size() > 1) return 0;
  if (budget <= 0 || value->is(Op::Div) || value->is(Op::Rem) || is_floating(value->kind())) return kMaxCost + 1;
  int cost = 1;
  for (const Node* input : value->inputs()) cost += cost_of(input, budget - cost);
  return cost;
}

class Diamond {
 public:
  static std::optional<Diamond> at(Block* branch) {
    if (!branch->last->is(Op::If)) return std::nullopt;
    const auto is_empty = [](const Block* side) { return side->first->is(Op::Goto); };
    if (!std::ranges::all_of(branch->successors, is_empty)) return std::nullopt;
    if (branch->successors[0]->successors[0] != branch->successors[1]->successors[0]) return std::nullopt;
    return Diamond(branch);
  }

  bool is_worth_flattening() const {
    int cost = 0;
    bool all_fold = true;
    for (const Node* phi : merge_->phis) {
      const Node* if_true = phi->in(true_edge_);
      const Node* if_false = phi->in(false_edge_);
      if (if_true == if_false) continue;
      if (!is_integer(phi->kind()) && phi->kind() != Kind::Ref) return false;
      cost += 1 + cost_of(if_true, kMaxCost) + cost_of(if_false, kMaxCost);
      all_fold &= will_fold(if_true, if_false);
    }
    const bool is_comparison = !condition_->is(Op::HasType) && !condition_->is(Op::IsSubclass);
    const double rarer = std::min(branch_->probabilities[0], branch_->probabilities[1]);
    return all_fold || (is_comparison && cost <= kMaxCost && rarer >= kMinProbabilityOfASide);
  }

  void flatten(Graph& graph) const {
    const PositionScope scope(graph, branch_->last);
    for (Node* phi : merge_->phis) {
      graph.set_input(phi, true_edge_, graph.make(Op::Select, {condition_, phi->in(true_edge_), phi->in(false_edge_)}));
    }
    graph.keep_only_successor(branch_, 0);
  }

 private:
  explicit Diamond(Block* branch)
      : branch_(branch),
        condition_(branch->last->in(0)),
        merge_(branch->successors[0]->successors[0]),
        true_edge_(merge_->index_of_predecessor(branch->successors[0])),
        false_edge_(merge_->index_of_predecessor(branch->successors[1])) {}

  bool will_fold(const Node* a, const Node* b) const {
    if ((a->is_constant(0) && b->is_constant(1)) || (a->is_constant(1) && b->is_constant(0))) return true;
    if (!condition_->is(Op::Less) || !is_integer(a->kind())) return false;
    return (a == condition_->in(0) && b == condition_->in(1)) || (b == condition_->in(0) && a == condition_->in(1));
  }

  Block* branch_;
  Node* condition_;
  Block* merge_;
  size_t true_edge_;
  size_t false_edge_;
};

}  // namespace

bool convert_to_selects(Compilation& compilation) {
  for (int round = 0; round < kMaxSelectRounds; round++) {
    bool changed = false;
    for (Block* block : compilation.graph.blocks()) {
      const std::optional<Diamond> diamond = Diamond::at(block);
      if (!diamond || !diamond->is_worth_flattening()) continue;
      diamond->flatten(compilation.graph);
      changed = true;
    }
    if (!changed) return round > 0;
    simplify(compilation);
  }
  return true;
}

}  // namespace minispot::c2
