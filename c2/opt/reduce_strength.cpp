// Replaces integer divisions and some multiplications with cheaper operations.
//
//     x / 10      =>      (int) (x * 0x66666667L >> 34) - (x >> 31)
//
// It runs late, since the other passes learn more from a division than from what replaces it.
#include <algorithm>
#include <bit>

#include "c2/lower/selector.h"
#include "c2/passes.h"
#include "jit/constant_division.h"

namespace minispot::c2 {
namespace {

// For ConstantDivision.
struct NodeMaker {
  static Kind kind_for(lir::Type type) { return type == lir::Type::Long ? Kind::Long : Kind::Int; }

  Node* constant(lir::Type type, int64_t value) { return graph.integer_constant(kind_for(type), value); }
  Node* convert(lir::Type to, Node* x) { return graph.convert(x, kind_for(to)); }
  Node* binary(lir::Op op, Node* x, Node* y) {
    constexpr Op kNeeded[] = {Op::Add, Op::Sub, Op::Mul, Op::MulHigh, Op::And, Op::Shr, Op::UShr};
    return graph.make(*std::ranges::find(kNeeded, op, lir_op_of), {x, y});
  }

  Graph& graph;
};

// x % y  =>  x - x / y * y, if that quotient is needed anyway.
Node* share_quotient(Graph& graph, const Node* remainder) {
  Node* x = remainder->in(0);
  const auto quotient = std::ranges::find_if(x->uses(), [&](const Node* user) {
    return user->is(Op::Div) && std::ranges::equal(user->inputs(), remainder->inputs());
  });
  if (quotient == x->uses().end()) return nullptr;
  return graph.make(Op::Sub, {x, graph.make(Op::Mul, {*quotient, remainder->in(1)})});
}

Node* reduce_division(Graph& graph, const Node* division) {
  if (division->is(Op::Rem) && is_integer(division->kind()) && !division->in(1)->is_constant()) {
    return share_quotient(graph, division);
  }
  const int64_t divisor = division->in(1)->integer().value_or(0);
  const uint64_t magnitude = divisor < 0 ? -static_cast<uint64_t>(divisor) : divisor;
  if (magnitude < 2) return nullptr;
  Node* x = division->in(0);
  if (division->is(Op::Rem) && std::has_single_bit(magnitude) && x->type.range.is_non_negative())
    return graph.make(Op::And, x, static_cast<int64_t>(magnitude - 1));
  NodeMaker maker = {graph};
  ConstantDivision divider(maker, lir_type_of(x->type), x, magnitude);
  if (division->is(Op::Rem)) return divider.remainder();
  return divisor < 0 ? graph.make(Op::Neg, {divider.quotient()}) : divider.quotient();
}

// x * 31  =>  (x << 5) - x, which takes two cycles where a multiplication takes three.
Node* reduce_multiplication(Graph& graph, const Node* product) {
  const int64_t factor = product->in(1)->integer().value_or(0);
  if (factor < 7 || !std::has_single_bit(static_cast<uint64_t>(factor) + 1)) return nullptr;
  Node* count = graph.int_constant(std::bit_width(static_cast<uint64_t>(factor)));
  return graph.make(Op::Sub, {graph.make(Op::Shl, {product->in(0), count}), product->in(0)});
}

}  // namespace

bool reduce_strength(Compilation& compilation) {
  Graph& graph = compilation.graph;
  bool changed = false;
  // Users come first, while their operands still have the ranges of a division's results.
  for (size_t i = graph.recent_nodes().size(); i-- > 0;) {
    Node* node = graph.recent_nodes()[i];
    if (node->is_dead() || !node->is(Op::Mul, Op::Div, Op::Rem)) continue;
    const PositionScope scope(graph, node);
    Node* cheaper = node->is(Op::Mul) ? reduce_multiplication(graph, node) : reduce_division(graph, node);
    if (cheaper == nullptr) continue;
    graph.replace(node, cheaper);
    changed = true;
  }
  return changed;
}

}  // namespace minispot::c2
