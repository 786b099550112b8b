#include "c2/loops/nest.h"

#include <algorithm>

#include "c2/memory/memory_cell.h"

namespace minispot::c2 {
namespace {

bool checks_or_accesses(const Node* node) { return node->is(Op::Guard, Op::Anchor) || MemoryCell::of(node); }

bool only_computes(const Node* node) { return checks_or_accesses(node) && !node->has(kWrites); }

}  // namespace

std::optional<Nest> Nest::of(Graph& graph, const Loop& loop) {
  Nest nest(graph, loop);
  const std::optional<CountedLoop> outer = CountedLoop::of(nest.outer_values);
  const std::optional<CountedLoop> inner = CountedLoop::of(nest.inner_values);
  if (!outer || !inner) return std::nullopt;
  nest.outer = *outer;
  nest.inner = *inner;
  const Block* exit = inner->block->successors[inner->leaving_edge()];
  const bool is_straight = nest.follow(loop.header, nest.lead) &&
                           nest.follow(loop.children[0]->header, nest.before_test) &&
                           nest.follow(inner->body(), nest.after_test) && nest.follow(exit, nest.tail);
  if (!is_straight || !std::ranges::all_of(nest.tail, checks_or_accesses)) return std::nullopt;
  if (!std::ranges::all_of(nest.computing(), only_computes)) return std::nullopt;
  return nest;
}

// Adds the nodes from `block` on, up to the inner loop's test or to a header. False if there is another branch.
bool Nest::follow(const Block* block, std::vector<Node*>& nodes) const {
  do {
    if (!block->is_loop_header() && !block->phis.empty()) return false;
    for (Node* node : block->nodes()) {
      if (!node->has(kEnds) && !node->is(Op::Poll)) nodes.push_back(node);
    }
    if (block == inner.block) return true;
    if (block != outer.block && !block->last->is(Op::Goto)) return false;
    block = block == outer.block ? outer.body() : block->successors[0];
  } while (!block->is_loop_header());
  return true;
}

std::vector<Node*> Nest::computing() const {
  std::vector<Node*> nodes = lead;
  nodes.insert(nodes.end(), before_test.begin(), before_test.end());
  nodes.insert(nodes.end(), after_test.begin(), after_test.end());
  return nodes;
}

bool Nest::is_uniform(Node* node) {
  if (outer_values.is_invariant(node)) return true;
  if (node->is(Op::Phi)) {
    Node* step = node->block == inner_values.loop.header ? inner_values.step_of(node) : nullptr;
    return step != nullptr && is_uniform(step) && is_uniform(node->in(Loop::kEntry));
  }
  if (const auto known = is_uniform_.find(node); known != is_uniform_.end()) return known->second;
  // The check that a value is tied to does not change it.
  const bool has_uniform_operands = std::ranges::all_of(node->operands(), [&](Node* operand) {
    return operand == nullptr || operand->kind() == Kind::Void || is_uniform(operand);
  });
  return is_uniform_[node] = has_uniform_operands;
}

std::optional<int64_t> Nest::step_across(Node* value) {
  value = value->unwrapped();
  if (is_uniform(value)) return 0;
  if (const std::optional<Affine> affine = outer_values.affine(value)) return affine->step->integer();
  if (!value->is(Op::Add)) return std::nullopt;
  if (is_uniform(value->in(0))) return step_across(value->in(1));
  return is_uniform(value->in(1)) ? step_across(value->in(0)) : std::nullopt;
}

}  // namespace minispot::c2
