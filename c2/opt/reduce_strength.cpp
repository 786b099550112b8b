// Replaces integer division by a constant with multiplication and shifts.
//
//     x / 10      =>      (int) (x * 0xCCCCCCCDL >> 35) - (x >> 31)
//
// It runs late, since the other passes learn more from a division than from what replaces it.
// After Granlund and Montgomery, "Division by invariant integers using multiplication", PLDI 1994.
#include <algorithm>
#include <bit>

#include "c2/passes.h"

namespace minispot::c2 {
namespace {

__extension__ using Wide = unsigned __int128;

class Divider {
 public:
  Divider(Graph& graph, Node* dividend, uint64_t divisor)
      : graph_(graph), x_(dividend), divisor_(divisor), bits_(bits_of(dividend->kind())) {}

  Node* quotient() {
    if (std::has_single_bit(divisor_)) return shift(Op::Shr, biased(), std::countr_zero(divisor_));
    // The product rounds down, which for a negative dividend is one too low.
    return graph_.make(Op::Sub, {floored_quotient(), shift(Op::Shr, x_, bits_ - 1)});
  }

  Node* remainder() {
    if (!std::has_single_bit(divisor_)) {
      return graph_.make(Op::Sub, {x_, graph_.make(Op::Mul, {quotient(), constant(divisor_)})});
    }
    if (x_->type.range.is_non_negative()) return graph_.make(Op::And, {x_, constant(divisor_ - 1)});
    return graph_.make(Op::Sub, {x_, graph_.make(Op::And, {biased(), constant(-divisor_)})});
  }

 private:
  Node* constant(uint64_t value) { return graph_.integer_constant(x_->kind(), static_cast<int64_t>(value)); }
  Node* shift(Op op, Node* value, int count) { return graph_.make(op, {value, graph_.int_constant(count)}); }

  // Adds `divisor - 1` to a negative dividend, so that a shift rounds toward zero.
  Node* biased() {
    Node* sign = shift(Op::Shr, x_, bits_ - 1);
    return graph_.make(Op::Add, {x_, shift(Op::UShr, sign, bits_ - std::countr_zero(divisor_))});
  }

  // Multiplies by 2^scale / divisor, rounded up. That is exact for every dividend once the rounding error, times the
  // largest dividend, is at most 2^scale.
  Node* floored_quotient() {
    int scale = bits_;
    const auto multiplier = [&] { return (Wide{1} << scale) / divisor_ + 1; };
    while (multiplier() * divisor_ - (Wide{1} << scale) > Wide{1} << (scale - bits_ + 1)) scale++;
    const auto factor = static_cast<int64_t>(multiplier());
    if (bits_ == 32) {
      Node* product = graph_.make(Op::Mul, {graph_.convert(x_, Kind::Long), graph_.long_constant(factor)});
      return graph_.convert(shift(Op::Shr, product, scale), Kind::Int);
    }
    Node* high = graph_.make(Op::MulHigh, {x_, graph_.long_constant(factor)});
    // A factor of 2^63 or more was read as 2^64 less.
    return shift(Op::Shr, factor < 0 ? graph_.make(Op::Add, {high, x_}) : high, scale - bits_);
  }

  Graph& graph_;
  Node* x_;
  uint64_t divisor_;  // 2 or more
  int bits_;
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
  Divider divider(graph, division->in(0), magnitude);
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
  for (size_t i = 0, count = graph.recent_nodes().size(); i < count; i++) {
    Node* node = graph.recent_nodes()[i];
    if (node->is_dead() || !(node->is(Op::Mul) || node->is(Op::Div) || node->is(Op::Rem))) continue;
    const PositionScope scope(graph, node);
    Node* cheaper = node->is(Op::Mul) ? reduce_multiplication(graph, node) : reduce_division(graph, node);
    if (cheaper == nullptr) continue;
    graph.replace(node, cheaper);
    changed = true;
  }
  return changed;
}

}  // namespace minispot::c2
