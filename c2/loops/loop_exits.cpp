#include "c2/loops/loop_exits.h"

#include <map>
#include <unordered_set>

namespace minispot::c2 {
namespace {

// Bounds the depth of recursion.
constexpr size_t kMaxDependentValues = 2000;

// What depends on some fixed nodes of a loop.
struct Dependents {
  std::unordered_set<const Node*> floating;
  std::vector<Node*> outside;

  Dependents(const Loop& loop, std::vector<Node*> pending) {
    std::unordered_set<const Node*> found_outside;
    while (!pending.empty()) {
      const Node* node = pending.back();
      pending.pop_back();
      for (Node* user : node->uses()) {
        if (!user->is_fixed()) {
          if (floating.insert(user).second) pending.push_back(user);
        } else if (user->block != nullptr && !loop.contains(user->block) && found_outside.insert(user).second) {
          outside.push_back(user);
        }
      }
    }
  }
};

std::vector<Node*> fixed_nodes_of(const Loop& loop) {
  std::vector<Node*> nodes;
  for (const Block* block : loop.blocks) {
    nodes.insert(nodes.end(), block->phis.begin(), block->phis.end());
    for (Node* node : block->nodes()) nodes.push_back(node);
  }
  return nodes;
}

class Router {
 public:
  Router(Graph& graph, const Loop& loop, const Dependents& dependents)
      : graph_(graph), loop_(loop), dependents_(dependents) {}

  void reroute(Node* user) {
    for (size_t i = 0; i < user->input_count(); i++) {
      Block* place = UseSite{user, i}.block();
      if (!loop_.contains(place) && depends_on_loop(user->in(i)))
        graph_.set_input(user, i, value_at(user->in(i), place));
    }
  }

 private:
  bool depends_on_loop(const Node* node) const {
    return node != nullptr && (node->is_fixed() ? loop_.contains(node->block) : dependents_.floating.contains(node));
  }

  // A value is the same in all blocks that one exit, or one merge of exits, dominates.
  Node* value_at(Node* node, Block* place) {
    if (!depends_on_loop(node)) return node;
    while (!loop_.contains(place->dominator)) place = place->dominator;
    Node*& known = values_[{node->id, place->id}];
    if (known == nullptr) known = make_value_at(node, place);
    return known;
  }

  Node* make_value_at(Node* node, Block* gate) {
    std::vector<Node*> inputs;
    if (!node->is_fixed()) {
      for (Node* input : node->inputs()) inputs.push_back(value_at(input, gate));
      return graph_.copy(node, inputs);
    }
    if (node->kind() == Kind::Void) return graph_.anchor_at(gate);  // it is a `guard` input
    for (Block* source : gate->predecessors) inputs.push_back(loop_.contains(source) ? node : value_at(node, source));
    return graph_.add_phi(gate, node->type, inputs);
  }

  Graph& graph_;
  const Loop& loop_;
  const Dependents& dependents_;
  std::map<std::pair<uint32_t, uint32_t>, Node*> values_;
};

}  // namespace

bool route_values_through_exits(Graph& graph, const Loop& loop) {
  for (const Block* block : loop.blocks) {
    if (block->last->has_exception_edge() && !loop.contains(block->successors[1])) return false;
  }
  const Dependents dependents(loop, fixed_nodes_of(loop));
  const auto is_value = [](const Node* node) { return !node->has(kDebugInfo); };
  if (std::cmp_greater(std::ranges::count_if(dependents.floating, is_value), kMaxDependentValues)) return false;
  Router router(graph, loop, dependents);
  for (Node* user : dependents.outside) router.reroute(user);
  return true;
}

std::vector<Node*> users_outside(const Loop& loop, std::vector<Node*> sources) {
  return Dependents(loop, std::move(sources)).outside;
}

}  // namespace minispot::c2
