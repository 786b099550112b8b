// Turns a branch that only chooses between cheap values into conditional moves, if it looks hard to predict.
//
//     if (x < limit) count++;      =>      count = x < limit ? count + 1 : count;   // no jump
//
// A side may load a field, and a test for equality may stand between the two, as in the search of a tree:
//
//     if (k < n.key) n = n.left;            if (k == n.key) break;
//     else if (k == n.key) break;    =>     n = k < n.key ? n.left : n.right;   // no jump
//     else n = n.right;
//
// A choice that folds into a condition, a minimum or a maximum is made whatever its probability.
// Needs: no Checkpoints.
#include <algorithm>
#include <array>

#include "c2/passes.h"
#include "runtime/classes/class.h"

namespace minispot::c2 {
namespace {

constexpr int kMaxSelectRounds = 3;  // for choices inside choices
constexpr double kMinProbabilityOfASide = 0.1;
// The processor can start a load early only by guessing the branch, so that must be near hopeless.
constexpr double kMinProbabilityOfALoad = 0.3;
constexpr int kMaxCost = 6;

// Of computing `value` on a path that does not need it. What has other users is taken to be there anyway.
int cost_of(const Node* value, int budget) {
  if (value == nullptr || value->is_fixed() || value->is_constant() || value->uses().size() > 1) return 0;
  if (budget <= 0 || value->is(Op::Div, Op::Rem) || is_floating(value->kind())) return kMaxCost + 1;
  int cost = 1;
  for (const Node* input : value->inputs()) cost += cost_of(input, budget - cost);
  return cost;
}

// Of the first node in a side of a branch. No Anchor precedes it there, so its holder's type holds before the branch
// too.
bool may_run_early(const Node* node) {
  if (!node->is(Op::LoadField) || node->is_ordered()) return false;
  const Type& holder = node->in(0)->type;
  return holder.is_non_null() && Type::instance_of(node->memory().field->holder).contains(holder);
}

// Where a side of a branch goes on, if it is empty but for one such load.
Block* merge_after(const Block* side) {
  const Node* end = may_run_early(side->first) ? side->first->next : side->first;
  return end->is(Op::Goto) ? side->successors[0] : nullptr;
}

// Whether the block only asks for `a == b`, after `a < b` has failed.
bool tests_for_equal(const Block* block, const Node* order) {
  if (!order->is(Op::Less) || !block->first->is(Op::If) || !block->first->in(0)->is(Op::Equal)) return false;
  return std::ranges::is_permutation(block->first->in(0)->inputs(), order->inputs());
}

class Diamond {
 public:
  static std::optional<Diamond> at(Block* branch) {
    if (!branch->last->is(Op::If)) return std::nullopt;
    Block* if_true = branch->successors[0];
    Block* if_false = branch->successors[1];
    Block* equality = tests_for_equal(if_false, branch->last->in(0)) ? if_false : nullptr;
    if (equality != nullptr) if_false = equality->successors[1];
    Block* merge = merge_after(if_true);
    if (merge == nullptr || merge != merge_after(if_false)) return std::nullopt;
    return Diamond(branch, equality, {if_true, if_false});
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
    const auto loads = std::ranges::count_if(sides_, [](const Block* side) { return side->first != side->last; });
    if (all_fold && loads == 0 && equality_ == nullptr) return true;
    const bool is_comparison = !condition_->is(Op::HasType, Op::IsSubclass);
    const double rarer = std::min(sides_[0]->frequency, sides_[1]->frequency) / branch_->frequency;
    return is_comparison && cost + loads <= kMaxCost &&
           rarer >= (loads == 0 ? kMinProbabilityOfASide : kMinProbabilityOfALoad);
  }

  void flatten(Graph& graph) const {
    const PositionScope scope(graph, branch_->last);
    if (equality_ != nullptr) test_equality_first(graph);
    Block* chooser = equality_ != nullptr ? equality_ : branch_;
    for (const Block* side : sides_) {
      if (Node* load = side->first; load != side->last) {
        graph.unlink(load);
        graph.insert_before(chooser->last, load);
      }
    }
    for (Node* phi : merge_->phis) {
      graph.set_input(phi, true_edge_, graph.make(Op::Select, {condition_, phi->in(true_edge_), phi->in(false_edge_)}));
    }
    graph.keep_only_successor(chooser, 0);
  }

 private:
  Diamond(Block* branch, Block* equality, std::array<Block*, 2> sides)
      : branch_(branch),
        equality_(equality),
        sides_(sides),
        condition_(branch->last->in(0)),
        merge_(sides[0]->successors[0]),
        true_edge_(merge_->index_of_predecessor(sides[0])),
        false_edge_(merge_->index_of_predecessor(sides[1])) {}

  // The two tests exclude each other, so they may change places.
  void test_equality_first(Graph& graph) const {
    Block* if_equal = equality_->successors[0];
    branch_->probabilities[0] = branch_->probabilities[1] * equality_->probabilities[0];
    branch_->probabilities[1] = 1 - branch_->probabilities[0];
    graph.set_input(branch_->last, 0, equality_->last->in(0));
    graph.redirect_edge(branch_, 0, if_equal);
    graph.redirect_edge(equality_, 0, sides_[0]);
  }

  bool will_fold(const Node* a, const Node* b) const {
    if ((a->is_constant(0) && b->is_constant(1)) || (a->is_constant(1) && b->is_constant(0))) return true;
    if (!condition_->is(Op::Less) || !is_integer(a->kind())) return false;
    return (a == condition_->in(0) && b == condition_->in(1)) || (b == condition_->in(0) && a == condition_->in(1));
  }

  Block* branch_;
  Block* equality_;  // if a test for that stands before the second side
  std::array<Block*, 2> sides_;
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
