// Algebra on numbers. Canonical forms: a constant is on the right, x - c is x + -c, and a constant term moves outward,
// so that an index reads as `scale * i + offset`. Multiplications and divisions stay as they are until
// "reduce-strength". Integer operations wrap, so they may be reassociated; floating-point ones never are.
#include <cmath>

#include "c2/ir/fold.h"

namespace minispot::c2 {
namespace {

// (a op c1) op c2  =>  a op (c1 op c2)
Node* combine_constants(Graph& graph, Op op, Node* x, Node* y) {
  if (!y->is_constant() || !x->has_constant_operand(op)) return nullptr;
  return graph.make(op, {x->in(0), graph.make(op, {x->in(1), y})});
}

Node* fold_add(Graph& graph, Node* x, Node* y) {
  if (y->is_constant(0)) return x;
  if (y->is(Op::Neg)) return graph.make(Op::Sub, {x, y->in(0)});
  if (x->is(Op::Neg)) return graph.make(Op::Sub, {y, x->in(0)});
  if (x->is(Op::Sub) && x->in(1) == y) return x->in(0);  // (a - b) + b  =>  a
  if (y->is(Op::Sub) && y->in(1) == x) return y->in(0);
  if (y->is_constant()) {
    // (c1 - a) + c2  =>  (c1 + c2) - a
    if (x->is(Op::Sub) && x->in(0)->is_constant()) {
      return graph.make(Op::Sub, {graph.make(Op::Add, {x->in(0), y}), x->in(1)});
    }
    return combine_constants(graph, Op::Add, x, y);
  }
  // (a + c) + b  =>  (a + b) + c
  if (y->has_constant_operand(Op::Add)) std::swap(x, y);
  if (x->has_constant_operand(Op::Add)) return graph.make(Op::Add, {graph.make(Op::Add, {x->in(0), y}), x->in(1)});
  return nullptr;
}

Node* fold_sub(Graph& graph, Node* x, Node* y) {
  if (x->unwrapped() == y->unwrapped()) return graph.zero(x->kind());
  if (y->is_constant()) return graph.make(Op::Add, {x, graph.make(Op::Neg, {y})});
  if (x->is_constant(0)) return graph.make(Op::Neg, {y});
  if (y->is(Op::Neg)) return graph.make(Op::Add, {x, y->in(0)});
  if (x->is(Op::Add) && x->in(0) == y) return x->in(1);  // (a + b) - a  =>  b
  if (x->is(Op::Add) && x->in(1) == y) return x->in(0);
  if (y->is(Op::Sub) && y->in(0) == x) return y->in(1);  // a - (a - b)  =>  b
  if (y->is(Op::Add) && y->in(0) == x) return graph.make(Op::Neg, {y->in(1)});
  // (a + c) - b  =>  (a - b) + c, and a - (b + c)  =>  (a - b) - c
  if (x->has_constant_operand(Op::Add)) return graph.make(Op::Add, {graph.make(Op::Sub, {x->in(0), y}), x->in(1)});
  if (y->has_constant_operand(Op::Add)) return graph.make(Op::Sub, {graph.make(Op::Sub, {x, y->in(0)}), y->in(1)});
  return nullptr;
}

Node* fold_mul(Graph& graph, Node* x, Node* y) {
  if (y->is_constant(1)) return x;
  if (y->is_constant(-1)) return graph.make(Op::Neg, {x});
  return combine_constants(graph, Op::Mul, x, y);
}

Node* fold_division(Graph& graph, const Operation& division) {
  Node* x = division.x();
  Node* y = division.y();
  if (division.inputs[2] != nullptr && !y->type.range.contains(0)) return graph.make(division.op, {x, y, nullptr});
  if (division.op == Op::Rem)
    return x->type.range.is_non_negative() && x->type.range.high < y->type.range.low ? x : nullptr;
  if (y->is_constant(1)) return x;
  if (y->is_constant(-1)) return graph.make(Op::Neg, {x});
  return nullptr;
}

// Whether x & mask is x, by what is known of their bits.
bool survives_mask(const Node* x, const Node* mask) { return (~x->type.range.zeros & ~mask->type.range.ones) == 0; }

Node* fold_and(Graph& graph, Node* x, Node* y) {
  if (x == y || survives_mask(x, y)) return x;
  // A sign extension is of no use to a mask that drops the extended bits.
  if (x->is(Op::Narrow) && y->type.range.is_within(0, (1 << (8 * size_of(x->payload.as<BasicType>()))) - 1)) {
    return graph.make(Op::And, {x->in(0), y});
  }
  // (a | b) & mask  =>  a & mask, if the mask drops all of b.
  if (x->is(Op::Or) && (~x->in(1)->type.range.zeros & ~y->type.range.zeros) == 0)
    return graph.make(Op::And, {x->in(0), y});
  return combine_constants(graph, Op::And, x, y);
}

// (a << n) | (a >>> -n)  =>  a rotated by n
Node* match_rotation(Graph& graph, Node* left, Node* right) {
  if (!left->is(Op::Shl) || !right->is(Op::UShr) || left->in(0) != right->in(0)) return nullptr;
  const auto is_negation = [&](const Node* count, const Node* of) {
    if (count->is(Op::Neg)) return count->in(0) == of;
    return count->is(Op::Sub) && count->in(0)->is_constant(bits_of(left->kind())) && count->in(1) == of;
  };
  Node* up = left->in(1);
  Node* down = right->in(1);
  const bool constants_match = up->integer() && down->is_constant(bits_of(left->kind()) - *up->integer());
  if (!constants_match && !is_negation(up, down) && !is_negation(down, up)) return nullptr;
  return graph.make(Op::RotateLeft, {left->in(0), up});
}

Node* fold_or(Graph& graph, Node* x, Node* y) {
  if (x == y || y->is_constant(0)) return x;
  if (Node* rotation = match_rotation(graph, x, y)) return rotation;
  if (Node* rotation = match_rotation(graph, y, x)) return rotation;
  return combine_constants(graph, Op::Or, x, y);
}

Node* fold_xor(Graph& graph, Node* x, Node* y) {
  if (x == y) return graph.zero(x->kind());
  if (y->is_constant(0)) return x;
  if (y->is_constant(1) && x->has(kCondition)) return graph.negated(x);
  return combine_constants(graph, Op::Xor, x, y);
}

Node* fold_shift(Graph& graph, Op op, Node* x, Node* count) {
  const int mask = bits_of(x->kind()) - 1;
  // The shift masks its count anyway.
  if (count->has_constant_operand(Op::And) && (*count->in(1)->integer() & mask) == mask) {
    return graph.make(op, {x, count->in(0)});
  }
  if (!count->is_constant()) return nullptr;
  const int shift = static_cast<int>(*count->integer() & mask);
  if (shift == 0) return x;
  if (!count->is_constant(shift)) return graph.make(op, x, shift);
  if (x->has_constant_operand(op) && shift + *x->in(1)->integer() <= mask) {
    return graph.make(op, {x->in(0), graph.make(Op::Add, {x->in(1), count})});
  }
  // a >> n keeps the sign bit.
  if (op == Op::UShr && shift == mask && x->is(Op::Shr)) return graph.make(op, {x->in(0), count});
  // (a << n) >> n  =>  a, if the first shift loses nothing.
  if (op == Op::Shr && x->is(Op::Shl) && x->in(1) == count) {
    const int bits = bits_of(x->kind());
    if (x->in(0)->type.range.is_within(IntRange::min_of(bits) >> shift, IntRange::max_of(bits) >> shift))
      return x->in(0);
  }
  return nullptr;
}

Node* fold_extremum(Op op, Node* x, Node* y) {
  if (x == y) return x;
  if (x->type.range.high <= y->type.range.low) return op == Op::Min ? x : y;
  if (y->type.range.high <= x->type.range.low) return op == Op::Min ? y : x;
  return nullptr;
}

// A float is computed as a double and rounded once more. For these operations that gives the same result.
std::optional<double> evaluate(Op op, double x, double y) {
  switch (op) {
    case Op::Add: return x + y;
    case Op::Sub: return x - y;
    case Op::Mul: return x * y;
    case Op::Div: return x / y;
    case Op::Rem: return std::fmod(x, y);
    case Op::Neg: return -x;
    case Op::Abs: return std::fabs(x);
    case Op::Sqrt: return std::sqrt(x);
    case Op::Floor: return std::floor(x);
    case Op::Ceil: return std::ceil(x);
    case Op::Rint: return std::nearbyint(x);
    default: return std::nullopt;
  }
}

bool has_exact_reciprocal(double value) {
  constexpr int kSafeExponent = 100;
  int exponent = 0;
  return std::fabs(std::frexp(value, &exponent)) == 0.5 && std::abs(exponent) < kSafeExponent;
}

int64_t saturated(double value, int bits) {
  if (std::isnan(value)) return 0;
  if (value >= static_cast<double>(IntRange::max_of(bits))) return IntRange::max_of(bits);
  if (value <= static_cast<double>(IntRange::min_of(bits))) return IntRange::min_of(bits);
  return static_cast<int64_t>(value);
}

Node* fold_convert(Graph& graph, Node* x, Kind to) {
  if (x->kind() == to) return x;
  if (const std::optional<double> value = x->real()) {
    return is_floating(to) ? graph.real_constant(to, *value)
                           : graph.integer_constant(to, saturated(*value, bits_of(to)));
  }
  if (const std::optional<int64_t> value = x->integer(); value && is_floating(to)) {
    return graph.real_constant(to, to == Kind::Float ? static_cast<float>(*value) : static_cast<double>(*value));
  }
  if (!x->is(Op::Convert)) return nullptr;
  Node* original = x->in(0);
  // Widening an int loses nothing, and neither does a narrowing whose operand fits.
  if (original->kind() == Kind::Int && x->kind() == Kind::Long) return graph.convert(original, to);
  const bool fitted = original->kind() == Kind::Long && original->type.range.is_within(INT32_MIN, INT32_MAX);
  return fitted && x->kind() == Kind::Int && to == Kind::Long ? original : nullptr;
}

}  // namespace

Node* fold_integer(Graph& graph, const Operation& operation) {
  Node* x = operation.x();
  switch (operation.op) {
    case Op::Add: return fold_add(graph, x, operation.y());
    case Op::Sub: return fold_sub(graph, x, operation.y());
    case Op::Mul: return fold_mul(graph, x, operation.y());
    case Op::Div:
    case Op::Rem: return fold_division(graph, operation);
    case Op::Neg:
      if (x->is(Op::Sub)) return graph.make(Op::Sub, {x->in(1), x->in(0)});
      return x->is(Op::Neg) ? x->in(0) : nullptr;
    case Op::Abs: return x->type.range.is_non_negative() ? x : nullptr;
    case Op::And: return fold_and(graph, x, operation.y());
    case Op::Or: return fold_or(graph, x, operation.y());
    case Op::Xor: return fold_xor(graph, x, operation.y());
    case Op::Shl:
    case Op::Shr:
    case Op::UShr:
    case Op::RotateLeft: return fold_shift(graph, operation.op, x, operation.y());
    case Op::Min:
    case Op::Max: return fold_extremum(operation.op, x, operation.y());
    default: return nullptr;
  }
}

Node* fold_floating(Graph& graph, const Operation& operation) {
  const Op op = operation.op;
  Node* x = operation.x();
  const std::optional<double> y = operation.inputs.size() > 1 ? operation.y()->real() : x->real();
  if (op == Op::Neg && x->is(Op::Neg)) return x->in(0);
  if (!y) return nullptr;
  if (x->is_constant()) {
    const std::optional<double> result = evaluate(op, *x->real(), *y);
    // The bits of a NaN are left to the processor, so that all tiers agree on them.
    return result && !std::isnan(*result) ? graph.real_constant(x->kind(), *result) : nullptr;
  }
  if (op == Op::Div && has_exact_reciprocal(*y))
    return graph.make(Op::Mul, {x, graph.real_constant(x->kind(), 1 / *y)});
  if (op == Op::Mul && *y == 2) return graph.make(Op::Add, {x, x});
  return nullptr;
}

Node* fold_conversion(Graph& graph, const Operation& operation) {
  Node* x = operation.x();
  const BasicType to = operation.payload.as<BasicType>();
  if (operation.op == Op::Convert) return fold_convert(graph, x, kind_of(to));
  if (operation.op == Op::Narrow) return Type::of(to).contains(x->type) ? x : nullptr;
  if (x->kind() == Kind::Ref) return nullptr;  // its present place in the heap
  if (x->is_constant()) return graph.constant_from_bits(kind_of(to), x->bits());
  return x->is(Op::Reinterpret) ? x->in(0) : nullptr;
}

}  // namespace minispot::c2
