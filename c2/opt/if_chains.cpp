// Treats a chain of tests of one int against constants as a switch, which is then built by the profile.
//
//     if (op == 1) a(); else if (op == 2) b(); else if (op == 3) c(); …    =>    switch (op) { … }
//
// Two tests that confine an int to a range become one:   '0' <= c && c <= '9'   =>   (unsigned) (c - '0') < 10
//
// Nothing stands between the tests of a chain, so their order does not matter. Needs: no Checkpoints.
#include <algorithm>
#include <set>

#include "c2/parse/switches.h"
#include "c2/passes.h"

namespace minispot::c2 {
namespace {

// A chain that is left sooner than this, on average, is as quick as any switch.
constexpr double kMinTestsRun = 2;
constexpr size_t kMinTests = 3;
constexpr size_t kMaxTestsForTwins = 64;  // since each is compared with each
constexpr double kTrapWeight = 1e-6;

// The constant that an If or a Guard compares `key` with, if it goes on when the two differ.
std::optional<int32_t> tested_constant(const Node* test, const Node* key) {
  if (!test->is(Op::If) && !(test->is(Op::Guard) && !test->expected() && test->uses().empty())) return {};
  const Node* condition = test->in(0);
  if (!condition->is(Op::Equal) || condition->in(0) != key || key->kind() != Kind::Int) return {};
  return condition->in(1)->integer();
}

// As the sides of `a == 1 || a == 2` do.
bool lead_to_the_same(const Block* one, const Block* other) {
  if (!one->first->is(Op::Goto) || !other->first->is(Op::Goto)) return false;
  const Block* merge = one->successors[0];
  return other->successors[0] == merge && std::ranges::all_of(merge->phis, [&](const Node* phi) {
           return phi->in(merge->index_of_predecessor(one)) == phi->in(merge->index_of_predecessor(other));
         });
}

// The constant of an If that asks `x < constant` of an Int.
std::optional<int64_t> bound_in(const Node* test) {
  const bool orders_ints = test->is(Op::If) && test->in(0)->is(Op::Less) && test->in(0)->in(0)->kind() == Kind::Int;
  return orders_ints ? test->in(0)->in(1)->integer() : std::nullopt;
}

// Only a key that passes the first test, by its edge `inward`, comes to the second.
bool merge_bounds(Graph& graph, Block* first, size_t inward) {
  const std::optional<int64_t> one = bound_in(first->last);
  Block* second = one ? first->successors[inward] : nullptr;
  const std::optional<int64_t> other = one ? bound_in(second->first) : std::nullopt;
  if (!other || second->first->in(0)->in(0) != first->last->in(0)->in(0)) return false;
  // Such a test may be what makes its loop counted.
  if (first->loop != nullptr && !first->loop->contains(first->successors[1 - inward])) return false;
  const auto [low, end] = inward == 1 ? std::pair(*one, *other) : std::pair(*other, *one);
  if (low >= end || end - low > INT32_MAX ||
      !lead_to_the_same(first->successors[1 - inward], second->successors[inward]))
    return false;
  const PositionScope scope(graph, first->last);
  Node* is_within = graph.make(Op::Below, graph.make(Op::Sub, first->last->in(0)->in(0), low), end - low);
  graph.set_input(second->first, 0, inward == 1 ? is_within : graph.negated(is_within));
  second->probabilities[1 - inward] *= first->probabilities[inward];
  second->probabilities[inward] = 1 - second->probabilities[1 - inward];
  graph.keep_only_successor(first, inward);
  return true;
}

class Chain {
 public:
  explicit Chain(Block* head) : head_(head), key_(head->last->in(0)->in(0)), rest_(head) {
    for (Node* first = head->last; add_tests_from(first); first = rest_->first) rest_ = rest_->successors[1];
  }

  bool is_worth_converting() const {
    double tests_run = 0;
    for (const Node* test : tests_) tests_run += test->block->frequency;
    return tests_.size() >= kMinTests && tests_run > kMinTestsRun * head_->frequency;
  }

  void convert(Compilation& compilation) const {
    Graph& graph = compilation.graph;
    const PositionScope scope(graph, head_->last);
    std::vector<SwitchCase> cases;
    for (const Node* test : tests_) {
      Block* target = test->is(Op::If) ? test->block->successors[0] : trap_for(graph, test);
      const double share = test->is(Op::If) ? target->frequency / head_->frequency : 0;
      const auto is_twin = [&](const SwitchCase& earlier) { return lead_to_the_same(earlier.target, target); };
      const auto twin = tests_.size() <= kMaxTestsForTwins ? std::ranges::find_if(cases, is_twin) : cases.end();
      if (twin != cases.end()) target = twin->target;
      cases.push_back({*tested_constant(test, key_), target, share + kTrapWeight});
    }
    std::ranges::sort(cases, {}, &SwitchCase::key);
    for (Node* test : tests_) {
      if (!test->is_dead()) graph.cut_from(test);
    }
    Builder builder(compilation, head_);
    build_switch(builder, key_, cases, rest_, rest_->frequency / head_->frequency + kTrapWeight);
  }

 private:
  // Adds `first` and all after it in its block, or nothing.
  bool add_tests_from(Node* first) {
    std::vector<Node*> added;
    for (Node* node = first; node != nullptr; node = node->next) {
      const std::optional<int32_t> constant = tested_constant(node, key_);
      if (!constant || !constants_.insert(*constant).second) return false;
      added.push_back(node);
    }
    tests_.insert(tests_.end(), added.begin(), added.end());
    return true;
  }

  static Block* trap_for(Graph& graph, const Node* guard) {
    Block* block = graph.add_block();
    graph.append(block, graph.create(Op::Trap, {}, {guard->state()}, guard->payload.as<Expectation>().trap));
    return block;
  }

  Block* head_;
  Node* key_;
  Block* rest_;  // where the chain ends if no test holds
  std::vector<Node*> tests_;
  std::set<int32_t> constants_;
};

}  // namespace

bool convert_if_chains(Compilation& compilation) {
  bool changed = false;
  for (Block* block : compilation.graph.blocks()) {
    if (block->last == nullptr) continue;
    changed |= merge_bounds(compilation.graph, block, 0) || merge_bounds(compilation.graph, block, 1);
    if (!block->last->is(Op::If) || !block->last->in(0)->is(Op::Equal)) continue;
    const Chain chain(block);
    if (!chain.is_worth_converting()) continue;
    chain.convert(compilation);
    changed = true;
  }
  return changed;
}

}  // namespace minispot::c2
