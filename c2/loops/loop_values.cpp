#include "c2/loops/loop_values.h"

#include <unordered_set>

#include "base/check.h"

namespace minispot::c2 {
namespace {

// Expressions are followed no deeper, which bounds the time for each.
constexpr int kMaxExpressionDepth = 8;

}  // namespace

std::optional<bool> LoopValues::known_invariance(const Node* node) const {
  if (node == nullptr || node->is_constant()) return true;
  if (node->is_fixed()) return node->block != nullptr && !loop.contains(node->block);
  const auto known = is_invariant_.find(node);
  return known != is_invariant_.end() ? std::optional(known->second) : std::nullopt;
}

// Expressions can be too deep for recursion.
bool LoopValues::is_invariant(Node* node) {
  if (const std::optional<bool> known = known_invariance(node)) return *known;
  std::vector<const Node*> path = {node};
  while (!path.empty()) {
    const auto inputs = path.back()->inputs();
    const auto doubtful = std::ranges::find_if(inputs, [&](const Node* it) { return known_invariance(it) != true; });
    if (doubtful != inputs.end() && !known_invariance(*doubtful)) {
      path.push_back(*doubtful);
    } else {
      is_invariant_[path.back()] = doubtful == inputs.end();
      path.pop_back();
    }
  }
  return is_invariant_.at(node);
}

std::optional<Affine> LoopValues::affine(Node* node, int depth) {
  if (!is_integer(node->kind()) || depth > kMaxExpressionDepth) return std::nullopt;
  if (is_invariant(node)) return Affine{node, graph.zero(node->kind())};
  if (node->is(Op::Pi)) return affine(node->in(0), depth + 1);
  if (node->is(Op::Phi)) {
    Node* step = node->block == loop.header ? step_of(node) : nullptr;
    return step != nullptr ? std::optional(Affine{node->in(Loop::kEntry), step}) : std::nullopt;
  }
  if (node->is(Op::Convert) && node->in(0)->kind() == Kind::Int) return widened_affine(node->in(0), depth + 1);
  if (node->is(Op::Neg)) {
    const std::optional<Affine> x = affine(node->in(0), depth + 1);
    return x ? std::optional(Affine{graph.make(Op::Neg, {x->first}), graph.make(Op::Neg, {x->step})}) : std::nullopt;
  }
  if (!node->is(Op::Add, Op::Sub, Op::Mul, Op::Shl)) return std::nullopt;
  std::optional<Affine> x = affine(node->in(0), depth + 1);
  std::optional<Affine> y = x ? affine(node->in(1), depth + 1) : std::nullopt;
  if (!y) return std::nullopt;
  const auto apply = [&](Node* a, Node* b) { return graph.make(node->op, {a, b}); };
  if (node->is(Op::Add, Op::Sub)) return Affine{apply(x->first, y->first), apply(x->step, y->step)};
  if (node->is(Op::Mul) && x->step->is_constant(0)) std::swap(x, y);
  if (!y->step->is_constant(0)) return std::nullopt;
  return Affine{apply(x->first, y->first), apply(x->step, y->first)};
}

std::optional<Affine> LoopValues::widened_affine(Node* narrow, int depth) {
  const std::optional<Affine> x = affine(narrow, depth);
  if (!x || !never_wraps(narrow->unwrapped())) return std::nullopt;
  return Affine{graph.convert(x->first, Kind::Long), graph.convert(x->step, Kind::Long)};
}

// Of an affine Int. A Pi's range does not count, since it may rest on the very check that is to be moved.
bool LoopValues::never_wraps(Node* narrow) {
  if (narrow == counter_ || is_invariant(narrow)) return true;
  if (narrow->has_constant_operand(Op::Add)) {
    Node* term = narrow->in(0)->unwrapped();
    return term->is(Op::Phi) && never_wraps(term) &&
           !ranges::add_may_overflow(term->type.range, narrow->in(1)->type.range);
  }
  if (!narrow->is(Op::Phi)) return false;
  // A step that wrapped round would land farther away than the phi's values lie apart.
  const IntRange& values = narrow->type.range;
  const IntRange& steps = step_of(narrow)->type.range;
  return values.high - values.low + std::max(steps.high, -steps.low) <= UINT32_MAX;
}

Node* LoopValues::distance_from(const Node* phi, Node* node, int depth) {
  node = node->unwrapped();
  if (!is_integer(node->kind()) || depth > kMaxExpressionDepth) return nullptr;
  if (node == phi) return graph.zero(node->kind());
  if (!node->is(Op::Add, Op::Sub)) return nullptr;
  const size_t changing = node->is(Op::Add) && is_invariant(node->in(0)) ? 1 : 0;
  Node* term = node->in(1 - changing);
  Node* rest = is_invariant(term) ? distance_from(phi, node->in(changing), depth + 1) : nullptr;
  return rest != nullptr ? graph.make(node->op, {rest, term}) : nullptr;
}

std::optional<size_t> LoopValues::changing_operand(const Node* test) {
  if (is_invariant(test->in(0))) return 1;
  return is_invariant(test->in(1)) ? std::optional<size_t>(0) : std::nullopt;
}

size_t LoopValues::size() {
  std::vector<Node*> pending;
  for (const Block* block : loop.blocks) {
    for (const Node* phi : block->phis) pending.insert(pending.end(), phi->inputs().begin(), phi->inputs().end());
    for (Node* node : block->nodes()) pending.push_back(node);
  }
  std::unordered_set<const Node*> seen;
  size_t count = 0;
  while (!pending.empty()) {
    Node* node = pending.back();
    pending.pop_back();
    if (is_invariant(node) || node->is(Op::Phi) || !seen.insert(node).second) continue;
    if (!node->has(kFree | kDebugInfo)) count++;
    pending.insert(pending.end(), node->inputs().begin(), node->inputs().end());
  }
  return count;
}

Node* Substitution::of(Node* node) {
  if (const auto known = known_.find(node); known != known_.end()) return known->second;
  if (values_.is_invariant(node)) return node;
  GUARANTEE(!node->is_fixed());
  Node* copy = values_.graph.copy(node, of(node->inputs()));
  return known_[node] = copy;
}

std::vector<Node*> Substitution::of(std::span<Node* const> nodes) {
  std::vector<Node*> copies;
  for (Node* node : nodes) copies.push_back(of(node));
  return copies;
}

}  // namespace minispot::c2
