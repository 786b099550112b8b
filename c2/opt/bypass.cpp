// The merge's values come to have several versions, one for each edge that goes round it. Each later use gets the
// version that reaches it, with new phis where versions meet.
#include "c2/opt/bypass.h"

#include <algorithm>

namespace minispot::c2 {
namespace {

constexpr double kMinProbability = 0.0001;

class Bypass {
 public:
  Bypass(Graph& graph, Node* test) : graph_(graph), merge_(test->block), test_(test) {}

  void build(std::span<const Shortcut> shortcuts) {
    if (test_->is(Op::Guard)) {
      Block* rest = graph_.split_before(test_->next);
      graph_.end_with_goto(merge_, rest);
    } else {
      adjust_probabilities(shortcuts);
    }
    const std::vector<UseSite> uses = find_uses();
    const std::vector<Block*> targets(merge_->successors.begin(), merge_->successors.end());
    for (size_t i = 0; i < targets.size(); i++) graph_.split_edge(merge_, i);
    origins_[merge_] = merge_;
    for (const Shortcut& shortcut : shortcuts) take(shortcut, targets);
    for (const UseSite& use : uses)
      graph_.set_input(use.user, use.index, version_of(use.value(), origin_of(use.block())));
  }

  size_t visits() const { return dependents_.size() + origins_.size() + versions_.size(); }

 private:
  void adjust_probabilities(std::span<const Shortcut> shortcuts) {
    double flows[] = {merge_->frequency * merge_->probabilities[0], merge_->frequency * merge_->probabilities[1]};
    for (const Shortcut& shortcut : shortcuts) flows[shortcut.outcome ? 0 : 1] -= shortcut.jump->block->frequency;
    for (double& flow : flows) flow = std::max(flow, merge_->frequency * kMinProbability);
    if (flows[0] + flows[1] <= 0) return;
    for (size_t i = 0; i < 2; i++) merge_->probabilities[i] = flows[i] / (flows[0] + flows[1]);
  }

  // The inputs of fixed nodes outside the merge that depend on it, directly or through floating nodes.
  std::vector<UseSite> find_uses() {
    std::vector<Node*> pending(merge_->phis.begin(), merge_->phis.end());
    for (Node* node : merge_->nodes()) pending.push_back(node);
    dependents_.insert(pending.begin(), pending.end());
    std::vector<Node*> users;
    while (!pending.empty()) {
      const Node* node = pending.back();
      pending.pop_back();
      for (Node* user : node->uses()) {
        if (user->is_fixed() && user->block != merge_) users.push_back(user);
        if (!user->is_fixed() && dependents_.insert(user).second) pending.push_back(user);
      }
    }
    std::ranges::sort(users, {}, &Node::id);
    users.erase(std::unique(users.begin(), users.end()), users.end());
    std::vector<UseSite> uses;
    for (Node* user : users) {
      for (size_t i = 0; i < user->input_count(); i++) {
        if (dependents_.contains(user->in(i))) uses.push_back({user, i});
      }
    }
    return uses;
  }

  void take(const Shortcut& shortcut, std::span<Block* const> targets) {
    Block* from = shortcut.jump->block;
    origins_[from] = from;
    const size_t edge = merge_->index_of_predecessor(from);
    for (const Node* phi : merge_->phis) versions_[key_of(phi, from)] = phi->in(edge);
    for (Node* node = merge_->first; node != test_; node = node->next) {
      versions_[key_of(node, from)] = graph_.insert_before(shortcut.jump, copy_for(node, from));
    }
    versions_[key_of(test_, from)] = graph_.anchor_before(shortcut.jump);

    if (test_->is(Op::If)) return graph_.redirect_edge(from, 0, targets[shortcut.outcome ? 0 : 1]);
    if (shortcut.outcome == test_->expected()) return graph_.redirect_edge(from, 0, targets[0]);
    const PositionScope scope(graph_, test_);
    Node* state = version_of(test_->state(), from);
    graph_.cut_from(from->last);
    graph_.append(from, graph_.create(Op::Trap, {}, {state}, test_->payload.as<Expectation>().trap));
  }

  // The block that defines the versions which reach `block`: the merge, a shortcut, or a place where those meet.
  Block* origin_of(Block* block) {
    if (const auto found = origins_.find(block); found != origins_.end()) return found->second;
    Block* origin = origin_of(block->predecessors[0]);
    if (!block->is_loop_header()) {
      const auto has_other_origin = [&](Block* predecessor) { return origin_of(predecessor) != origin; };
      if (std::ranges::any_of(block->predecessors, has_other_origin)) origin = block;
    }
    return origins_[block] = origin;
  }

  static uint64_t key_of(const Node* node, const Block* origin) { return uint64_t{origin->id} << 32 | node->id; }

  Node* version_of(Node* node, Block* origin) {
    if (origin == merge_ || !dependents_.contains(node)) return node;
    if (const auto found = versions_.find(key_of(node, origin)); found != versions_.end()) return found->second;
    Node* version = make_version(node, origin);
    return versions_[key_of(node, origin)] = version;
  }

  Node* make_version(Node* node, Block* origin) {
    if (!node->is_fixed()) return copy_for(node, origin);
    if (node->kind() == Kind::Void) return graph_.anchor_at(origin);
    std::vector<Node*> values;
    for (Block* predecessor : origin->predecessors) values.push_back(version_of(node, origin_of(predecessor)));
    return graph_.add_phi(origin, node->type, values);
  }

  Node* copy_for(const Node* node, Block* origin) {
    std::vector<Node*> inputs;
    for (Node* input : node->inputs()) inputs.push_back(version_of(input, origin));
    return graph_.copy(node, inputs);
  }

  Graph& graph_;
  Block* merge_;
  Node* test_;
  std::unordered_set<const Node*> dependents_;  // the merge's nodes, and the floating ones that use them
  std::unordered_map<const Block*, Block*> origins_;
  std::unordered_map<uint64_t, Node*> versions_;
};

}  // namespace

size_t bypass(Graph& graph, Node* test, std::span<const Shortcut> shortcuts) {
  Bypass edit(graph, test);
  edit.build(shortcuts);
  return edit.visits();
}

}  // namespace minispot::c2
