// Jump threading: where a merge is followed by a test that some of its edges already decide, those edges skip the test.
// Inlining makes this shape for every method that returns a boolean or null, and for two calls on one receiver.
//
//     boolean more = i < n ? true : false;   =>   if (i < n) next();
//     if (more) next();
//
// An edge decides by the values that it gives the merge's phis, or by the tests that were passed on the way to it.
// A loop's header is never bypassed, so loops stay reducible.
#include <algorithm>

#include "c2/opt/bypass.h"
#include "c2/opt/known_facts.h"
#include "c2/passes.h"

namespace minispot::c2 {
namespace {

constexpr int kMaxThreadingRounds = 4;
constexpr int kMaxConditionDepth = 3;
constexpr int kMaxCopiedNodes = 4;
// Of a merge's frequency. A shortcut that copies code, or that only skips a guard, needs this much to pay.
constexpr double kMinShare = 0.2;

bool is_plain_merge(const Block* block) { return block->predecessors.size() > 1 && !block->is_loop_header(); }

Node* skip_markers(Node* node) {
  while (node->is(Op::Anchor, Op::Checkpoint)) node = node->next;
  return node;
}

bool may_be_copied(const Node* node) {
  return node->is(Op::Guard) || (node->is(Op::LoadField, Op::LoadElement) && !node->has_side_effect());
}

// The If that ends the merge, if little stands before it.
Node* nearby_branch(const Block* merge) {
  Node* node = skip_markers(merge->first);
  for (int i = 0; i < kMaxCopiedNodes && may_be_copied(node); i++) node = skip_markers(node->next);
  return node->is(Op::If) ? node : nullptr;
}

Node* leading_guard(const Block* merge) {
  Node* node = skip_markers(merge->first);
  return node->is(Op::Guard) ? node : nullptr;
}

Node* value_on_edge(Graph& graph, Node* value, const Block* merge, size_t edge, int depth) {
  if (value == nullptr) return nullptr;
  if (value->is(Op::Phi) && value->block == merge) return value->in(edge);
  if (value->is_fixed() || value->is_constant() || depth == 0 || merge->phis.empty()) return value;
  std::vector<Node*> inputs;
  for (Node* input : value->inputs()) inputs.push_back(value_on_edge(graph, input, merge, edge, depth - 1));
  return std::ranges::equal(inputs, value->inputs()) ? value : graph.copy(value, inputs);
}

// Whether the block only gathers some of the edges of a later merge that has a test.
bool is_needless_merge(const Block* block) {
  if (!is_plain_merge(block)) return false;
  const Node* end = block->first->is(Op::Checkpoint) ? block->first->next : block->first;
  if (!end->is(Op::Goto) || !is_plain_merge(block->successors[0])) return false;
  if (nearby_branch(block->successors[0]) == nullptr && leading_guard(block->successors[0]) == nullptr) return false;
  const auto only_passes_on = [](const Node* user) { return user->is(Op::Phi) || user->has(kDebugInfo); };
  return std::ranges::all_of(block->phis,
                             [&](const Node* phi) { return std::ranges::all_of(phi->uses(), only_passes_on); });
}

void dissolve(Graph& graph, Block* inner) {
  Block* outer = inner->successors[0];
  const size_t edge = outer->index_of_predecessor(inner);
  while (!inner->predecessors.empty()) {
    for (Node* phi : outer->phis) graph.add_input(phi, value_on_edge(graph, phi->in(edge), inner, 0, 0));
    graph.redirect_edge(inner->predecessors[0], 0, outer);
  }
  graph.cut_from(inner->first);
}

bool dissolve_needless_merges(Graph& graph) {
  bool changed = false;
  for (size_t i = graph.blocks().size(); i-- > 0;) {
    if (!is_needless_merge(graph.blocks()[i])) continue;
    dissolve(graph, graph.blocks()[i]);
    changed = true;
  }
  if (changed) graph.remove_dead_nodes();
  return changed;
}

class Threader {
 public:
  explicit Threader(Compilation& compilation) : compilation_(compilation), graph_(compilation.graph) {}

  bool run() {
    facts_.walk(graph_, [&](Block* block) { find_shortcuts_from(block); });
    bool changed = false;
    for (const Block* block : graph_.blocks()) {
      if (shortcuts_.empty() || !is_plain_merge(block) || !compilation_.has_room_for(0)) continue;
      changed |= take_shortcuts(nearby_branch(block)) || take_shortcuts(leading_guard(block));
    }
    return changed;
  }

 private:
  void find_shortcuts_from(Block* block) {
    for (Node* node : block->nodes()) {
      if (node->is(Op::Guard)) facts_.learn_from(node);
    }
    if (!block->last->is(Op::Goto) || !is_plain_merge(block->successors[0])) return;
    const Block* merge = block->successors[0];
    for (const Node* test : {nearby_branch(merge), leading_guard(merge)}) {
      if (test == nullptr) continue;
      Node* condition =
          value_on_edge(graph_, test->in(0), merge, merge->index_of_predecessor(block), kMaxConditionDepth);
      if (const std::optional<bool> outcome = facts_.decide(condition))
        shortcuts_[test].push_back({block->last, *outcome});
    }
  }

  bool take_shortcuts(Node* test) {
    const auto found = shortcuts_.find(test);
    if (found == shortcuts_.end() || compilation_.is_out_of_work()) return false;
    std::vector<Shortcut>& shortcuts = found->second;
    const Block* merge = test->block;
    double frequency = 0;
    for (const Shortcut& shortcut : shortcuts) frequency += shortcut.jump->block->frequency;
    const bool is_free = test->is(Op::If) && test == skip_markers(merge->first);
    if (!is_free && frequency < kMinShare * merge->frequency) return false;
    // One edge stays, so that every block can still be reached.
    std::optional<bool> last_outcome;
    if (shortcuts.size() == merge->predecessors.size()) {
      last_outcome = shortcuts.back().outcome;
      shortcuts.pop_back();
    }
    compilation_.count_work(bypass(graph_, test, shortcuts));
    if (last_outcome) graph_.set_input(test, 0, graph_.int_constant(*last_outcome ? 1 : 0));
    return true;
  }

  Compilation& compilation_;
  Graph& graph_;
  KnownFacts facts_;
  std::unordered_map<const Node*, std::vector<Shortcut>> shortcuts_;  // by test
};

}  // namespace

bool thread_jumps(Compilation& compilation) {
  Graph& graph = compilation.graph;
  const auto has_test = [](const Block* block) {
    return is_plain_merge(block) && (nearby_branch(block) != nullptr || leading_guard(block) != nullptr);
  };
  bool changed = false;
  for (int round = 0; round < kMaxThreadingRounds && std::ranges::any_of(graph.blocks(), has_test); round++) {
    changed |= dissolve_needless_merges(graph);
    const uint32_t size = graph.size();
    if (!Threader(compilation).run()) {
      if (graph.size() != size) graph.remove_dead_nodes();
      break;
    }
    changed = true;
    simplify(compilation);
  }
  return changed;
}

}  // namespace minispot::c2
