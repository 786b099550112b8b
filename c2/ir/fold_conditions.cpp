// Comparisons and selections. Canonical form: an integer constant is on the right of Less, so that `c < x` is
// `!(x < c + 1)`.
#include <algorithm>
#include <bit>

#include "c2/ir/fold.h"
#include "runtime/classes/class.h"

namespace minispot::c2 {
namespace {

Node* truth(Graph& graph, bool value) { return graph.int_constant(value ? 1 : 0); }

// a < b, or with `or_unordered` also true for a NaN.
Node* less(Graph& graph, Node* a, Node* b, bool or_unordered) {
  if (is_integer(a->kind()) || !or_unordered) return graph.make(Op::Less, {a, b});
  return graph.negated(graph.make(Op::LessEqual, {b, a}));
}

// A three-way comparison that is only tested for its sign is a plain comparison.
Node* fold_sign_test(Graph& graph, Op op, Node* compare, int64_t bound) {
  Node* a = compare->in(0);
  Node* b = compare->in(1);
  const bool nan_is_less = compare->payload.as<NanIs>() == NanIs::Less;
  if (op == Op::Equal && bound == 0) return graph.make(Op::Equal, {a, b});
  if (op == Op::Less && bound == 0) return less(graph, a, b, nan_is_less);
  if (op == Op::Less && bound == 1) return graph.negated(less(graph, b, a, !nan_is_less));
  return nullptr;
}

// A test of a choice between two values is the choice's own condition, if it tells the two apart.
Node* fold_test_of_select(Graph& graph, Op op, Node* select, Node* constant) {
  if (!select->in(1)->is_constant() || !select->in(2)->is_constant()) return nullptr;
  // Not a Select of the two outcomes, which may fold to a plain number, and that is no condition.
  const auto holds_for = [&](Node* choice) { return graph.make(op, {choice, constant})->is_constant(1); };
  const bool if_true = holds_for(select->in(1));
  if (if_true == holds_for(select->in(2))) return truth(graph, if_true);
  return if_true ? select->in(0) : graph.negated(select->in(0));
}

bool is_widened_int(const Node* node) { return node->is(Op::Convert) && node->in(0)->kind() == Kind::Int; }

// Sign extension keeps the order, signed or not.
Node* compare_as_ints(Graph& graph, Op op, Node* x, Node* y) {
  const auto fits = [](const Node* node) {
    return is_widened_int(node) || (node->is_constant() && node->type.range.is_within(INT32_MIN, INT32_MAX));
  };
  if (x->kind() != Kind::Long || !fits(x) || !fits(y)) return nullptr;
  return graph.make(op, {graph.convert(x, Kind::Int), graph.convert(y, Kind::Int)});
}

Node* fold_equal_to_constant(Graph& graph, Node* x, Node* constant) {
  if (x->has(kCondition)) return constant->is_constant(1) ? x : graph.negated(x);
  if (x->type.range.is_within(0, 1) && constant->is_constant(1)) {
    return graph.negated(graph.make(Op::Equal, {x, graph.zero(x->kind())}));
  }
  if (constant->is_constant(0) && x->is(Op::Sub, Op::Xor)) return graph.make(Op::Equal, {x->in(0), x->in(1)});
  // x % 2^k == 0  =>  (x & (2^k - 1)) == 0, whatever the sign of x.
  const int64_t divisor = x->is(Op::Rem) && constant->is_constant(0) ? x->in(1)->integer().value_or(0) : 0;
  if (divisor > 0 && std::has_single_bit(static_cast<uint64_t>(divisor))) {
    Node* low_bits = graph.make(Op::And, x->in(0), divisor - 1);
    return graph.make(Op::Equal, {low_bits, constant});
  }
  if (x->is(Op::ClassOf)) return graph.has_type(x->in(0), Type::exactly(constant->constant_class()));
  return nullptr;
}

// Integer.compareUnsigned adds MIN_VALUE to both sides.
Node* without_bias(Graph& graph, Node* node) {
  Node* bias = graph.integer_constant(node->kind(), IntRange::min_of(bits_of(node->kind())));
  if (node->is_constant()) return graph.make(Op::Add, {node, bias});
  return node->is(Op::Add) && node->in(1) == bias ? node->in(0) : nullptr;
}

bool is_minimum_with(Node* minimum, Node* value) {
  const auto is_value = [&](Node* input) { return input->unwrapped() == value->unwrapped(); };
  return minimum->unwrapped()->is(Op::Min) && std::ranges::any_of(minimum->unwrapped()->inputs(), is_value);
}

Node* fold_less(Graph& graph, Node* x, Node* y) {
  if (is_minimum_with(y, x)) return truth(graph, false);
  if (x->is_constant()) {
    Node* successor = graph.make(Op::Add, x, 1);
    return graph.negated(graph.make(Op::Less, {y, successor}));
  }
  Node* unsigned_x = x->is(Op::Add) ? without_bias(graph, x) : nullptr;
  Node* unsigned_y = unsigned_x != nullptr ? without_bias(graph, y) : nullptr;
  return unsigned_y != nullptr ? graph.make(Op::Below, {unsigned_x, unsigned_y}) : nullptr;
}

bool is_predecessor_of(const Node* node, const Node* length) {
  return node->is(Op::Add) && node->in(0) == length && node->in(1)->is_constant(-1);
}

Node* fold_below(Graph& graph, Node* index, Node* length) {
  if (!length->type.range.is_non_negative()) return nullptr;
  // `length - 1` and `hash & (length - 1)` are in range exactly if the length is not 0.
  const bool is_masked =
      index->is(Op::And) && (is_predecessor_of(index->in(0), length) || is_predecessor_of(index->in(1), length));
  if (is_masked || is_predecessor_of(index, length) || index->is_constant(0)) {
    return graph.negated(graph.make(Op::Less, length, 1));
  }
  return nullptr;
}

Node* fold_integer_comparison(Graph& graph, Op op, Node* x, Node* y) {
  if (const std::optional<bool> outcome = compare_ranges(op, x->type.range, y->type.range))
    return truth(graph, *outcome);
  if (x->unwrapped() == y->unwrapped()) return truth(graph, op == Op::Equal);
  if (Node* narrower = compare_as_ints(graph, op, x, y)) return narrower;
  if (y->is_constant()) {
    Node* folded = nullptr;
    if (x->is(Op::Compare)) folded = fold_sign_test(graph, op, x, *y->integer());
    if (x->is(Op::Select)) folded = fold_test_of_select(graph, op, x, y);
    if (folded != nullptr) return folded;
  }
  if (op == Op::Less) return fold_less(graph, x, y);
  if (op == Op::Below) return fold_below(graph, x, y);
  return y->is_constant() ? fold_equal_to_constant(graph, x, y) : nullptr;
}

Node* fold_floating_comparison(Graph& graph, Op op, Node* x, Node* y) {
  if (!x->is_constant() || !y->is_constant()) return nullptr;
  const double a = *x->real();
  const double b = *y->real();
  return truth(graph, op == Op::Equal ? a == b : op == Op::Less ? a < b : a <= b);
}

// Whether a fresh object cannot be `other`.
bool is_distinct(const Node* fresh, const Node* other) {
  return fresh->is_new() && (other->is_new() || other->is_constant() || other->is(Op::Parameter));
}

// Mirrors are the same exactly if their classes are, and those take two loads less.
Node* compare_as_classes(Graph& graph, Node* mirror, Node* other) {
  Node* klass = class_behind_mirror(mirror);
  if (klass == nullptr) return nullptr;
  if (Node* other_class = class_behind_mirror(other)) return graph.make(Op::Equal, {klass, other_class});
  if (!other->constant_object() || other->type.klass->kind != ShapeKind::Mirror) return nullptr;
  const Class& known = graph.heap().mirrored_class(*other->constant_object());
  return known.is_primitive() ? nullptr : graph.make(Op::Equal, {klass, graph.pointer_constant(&known)});
}

Node* fold_identity(Graph& graph, Node* x, Node* y) {
  Node* a = x->unwrapped();
  Node* b = y->unwrapped();
  if (a == b) return truth(graph, true);
  if (x->type.excludes(y->type) || (a->is_constant() && b->is_constant()) || is_distinct(a, b) || is_distinct(b, a)) {
    return truth(graph, false);
  }
  return compare_as_classes(graph, a, b);
}

Node* fold_three_way(Graph& graph, const Operation& compare) {
  Node* x = compare.x();
  Node* y = compare.y();
  if (!x->is_constant() || !y->is_constant()) return nullptr;
  if (graph.make(Op::Less, {x, y})->is_constant(1)) return graph.int_constant(-1);
  if (graph.make(Op::Less, {y, x})->is_constant(1)) return graph.int_constant(1);
  if (graph.make(Op::Equal, {x, y})->is_constant(1)) return graph.int_constant(0);
  return graph.int_constant(static_cast<int>(compare.payload.as<NanIs>()));
}

Node* fold_overflow(Graph& graph, const Operation& operation) {
  const Op op = operation.payload.as<Op>();
  const IntRange& x = operation.x()->type.range;
  const IntRange& y = operation.y()->type.range;
  const auto may_overflow = op == Op::Add   ? ranges::add_may_overflow
                            : op == Op::Sub ? ranges::subtract_may_overflow
                                            : ranges::multiply_may_overflow;
  if (!may_overflow(x, y)) return truth(graph, false);
  return x.is_constant() && y.is_constant() ? truth(graph, true) : nullptr;
}

}  // namespace

Node* fold_condition(Graph& graph, const Operation& operation) {
  Node* x = operation.x();
  if (operation.op == Op::Not) {
    if (x->is_constant()) return truth(graph, x->is_constant(0));
    return x->is(Op::Not) ? x->in(0) : nullptr;
  }
  if (operation.op == Op::Overflows) return fold_overflow(graph, operation);
  if (operation.op == Op::Compare) return fold_three_way(graph, operation);
  if (x->kind() == Kind::Ref) return fold_identity(graph, x, operation.y());
  if (is_floating(x->kind())) return fold_floating_comparison(graph, operation.op, x, operation.y());
  return fold_integer_comparison(graph, operation.op, x, operation.y());
}

Node* fold_select(Graph& graph, const Operation& operation) {
  Node* condition = operation.inputs[0];
  Node* if_true = operation.inputs[1];
  Node* if_false = operation.inputs[2];
  if (condition->is_constant()) return condition->is_constant(0) ? if_false : if_true;
  if (if_true == if_false) return if_true;
  if (condition->is(Op::Not)) return graph.make(Op::Select, {condition->in(0), if_false, if_true});
  if (!is_integer(if_true->kind())) return nullptr;
  if (if_true->is_constant(1) && if_false->is_constant(0)) return graph.convert(condition, if_true->kind());
  if (if_true->is_constant(0) && if_false->is_constant(1)) {
    // bit == 0 ? 0 : 1  =>  bit
    const bool tests_bit = condition->is(Op::Equal) && is_integer(condition->in(0)->kind()) &&
                           condition->in(1)->is_constant(0) && condition->in(0)->type.range.is_within(0, 1);
    return graph.convert(tests_bit ? condition->in(0) : graph.negated(condition), if_true->kind());
  }
  if (!condition->is(Op::Less)) return nullptr;
  Node* a = condition->in(0);
  Node* b = condition->in(1);
  if (a == if_true && b == if_false) return graph.make(Op::Min, {a, b});
  if (a == if_false && b == if_true) return graph.make(Op::Max, {a, b});
  return nullptr;
}

}  // namespace minispot::c2
