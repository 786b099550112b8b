#include <doctest/doctest.h>

#include <algorithm>
#include <map>
#include <random>

#include "c2/ir/printer.h"
#include "c2/ir/verifier.h"
#include "c2/passes.h"
#include "c2/tests/test_graph.h"

namespace minispot::c2 {
namespace {

using Values = std::map<const Node*, int64_t>;

int64_t truncated(Kind kind, uint64_t value) {
  return kind == Kind::Int ? static_cast<int32_t>(value) : static_cast<int64_t>(value);
}

// What Java gives, before it is truncated. `kind` is that of `x`.
uint64_t result_of(Op op, Kind kind, int64_t x, int64_t y) {
  const auto as_unsigned = [&](int64_t value) -> uint64_t { return kind == Kind::Int ? value & UINT32_MAX : value; };
  const uint64_t a = as_unsigned(x);
  const uint64_t b = as_unsigned(y);
  const int last_bit = bits_of(kind) - 1;
  const int count = static_cast<int>(y & last_bit);
  switch (op) {
    case Op::Add: return a + b;
    case Op::Sub: return a - b;
    case Op::Mul: return a * b;
    case Op::MulHigh: return __int128_t{x} * y >> 64;
    case Op::Div: return __int128_t{x} / y;
    case Op::Rem: return __int128_t{x} % y;
    case Op::Neg: return -a;
    case Op::And: return a & b;
    case Op::Or: return a | b;
    case Op::Xor: return a ^ b;
    case Op::Shl: return a << count;
    case Op::Shr: return x >> count;
    case Op::UShr: return a >> count;
    case Op::RotateLeft: return a << count | a >> (-count & last_bit);
    case Op::Min: return std::min(x, y);
    case Op::Max: return std::max(x, y);
    case Op::Equal: return x == y;
    case Op::Less: return x < y;
    case Op::Below: return a < b;
    case Op::Not: return x == 0;
    case Op::Pi:
    case Op::Convert: return x;
    default: fatal("the test cannot evaluate {}", name_of(op));
  }
}

// `known` starts with the parameters.
int64_t value_of(const Node* node, Values& known) {
  if (node->is_constant()) return node->bits();
  if (known.contains(node)) return known[node];
  const int64_t x = value_of(node->in(0), known);
  const int64_t y = node->input_count() > 1 && !node->is(Op::Pi) ? value_of(node->in(1), known) : 0;
  return known[node] = truncated(node->kind(), result_of(node->op, node->in(0)->kind(), x, y));
}

// Mostly small, or near a power of two.
int64_t random_number(std::mt19937_64& random, Kind kind) {
  if (random() % 8 == 0) return truncated(kind, random());
  const uint64_t near = random() % 2 == 0 ? 0 : uint64_t{1} << random() % bits_of(kind);
  return truncated(kind, near + random() % 5 - 2);
}

// Builds expressions, and computes beside each what it must give.
class RandomExpressions : public TestGraph {
 public:
  struct Term {
    Node* node;
    int64_t value;
  };

  explicit RandomExpressions(uint64_t seed) : random_(seed) {
    for (const Kind kind : {Kind::Int, Kind::Int, Kind::Long}) {
      terms.push_back({parameter(kind), random_number(random_, kind)});
      parameters[terms.back().node] = terms.back().value;
    }
    for (int i = 0; i < 30; i++) terms.push_back(any_operation());
  }

  std::vector<Term> terms;
  Values parameters;
  Block* last = entry;  // the last of a chain of blocks

 private:
  Term any_operation() {
    constexpr Op kOps[] = {Op::Add, Op::Sub, Op::Mul, Op::And, Op::Or,    Op::Xor,  Op::Shl,   Op::Shr,     Op::UShr,
                           Op::Min, Op::Max, Op::Neg, Op::Pi,  Op::Equal, Op::Less, Op::Below, Op::Convert, Op::Phi};
    const Op op = kOps[random_() % std::size(kOps)];
    const Term x = any_term();
    const Kind kind = x.node->kind();
    if (op == Op::Phi) return hidden(x);
    if (op == Op::Pi) return {graph.pi(x.node, graph.anchor_at(entry), around(kind, x.value)), x.value};
    if (op == Op::Neg) return {graph.make(op, {x.node}), truncated(kind, result_of(op, kind, x.value, 0))};
    if (op == Op::Convert) return converted(x, kind == Kind::Int ? Kind::Long : Kind::Int);
    const bool shifts = op == Op::Shl || op == Op::Shr || op == Op::UShr;
    const Term y = converted(any_term(), shifts ? Kind::Int : kind);
    Node* node = graph.make(op, {x.node, y.node});
    return {node, truncated(node->kind(), result_of(op, kind, x.value, y.value))};
  }

  // A recent one, or a constant.
  Term any_term() {
    if (random_() % 4 != 0) return terms[terms.size() - 1 - random_() % std::min<size_t>(terms.size(), 5)];
    const int64_t value = random_number(random_, Kind::Int);
    return {graph.integer_constant(Kind::Int, value), value};
  }

  Term converted(Term x, Kind to) { return {graph.convert(x.node, to), truncated(to, x.value)}; }

  // A phi of one input hides its value from the rules, until `simplify`.
  Term hidden(Term x) {
    Block* next = graph.add_block();
    graph.end_with_goto(std::exchange(last, next), next);
    Node* phi = graph.add_phi(last, Type::of(x.node->kind()), {x.node});
    parameters[phi] = x.value;
    return {phi, x.value};
  }

  Type around(Kind kind, int64_t value) {
    const int bits = bits_of(kind);
    return Type::of(IntRange::constant(bits, value).unite(IntRange::constant(bits, random_number(random_, kind))));
  }

  std::mt19937_64 random_;
};

TEST_CASE("folding keeps the value of an expression, and simplifying reaches a fixed point") {
  for (uint64_t seed = 0; seed < 3000; seed++) {
    RandomExpressions test(seed);
    std::vector<const Node*> users;
    Values before = test.parameters;
    for (const auto& [node, value] : test.terms) {
      if (value_of(node, before) != value || !node->type.range.contains(value)) FAIL("as built, with seed ", seed);
      users.push_back(test.graph.append(test.last, test.graph.create(Op::Blackhole, {}, {node})));
    }
    test.end_with_return(test.last, test.terms.back().node);
    simplify(test.compilation);
    if (const std::string fault = find_fault(test.graph); !fault.empty()) FAIL(fault, ", with seed ", seed);
    Values after = test.parameters;
    for (size_t i = 0; i < users.size(); i++) {
      if (value_of(users[i]->in(0), after) != test.terms[i].value) FAIL("simplified, with seed ", seed);
    }
  }
}

TEST_CASE_FIXTURE(TestGraph, "expressions fold to their canonical forms") {
  Node* x = parameter(Kind::Int);
  Node* y = parameter(Kind::Int);
  CHECK(graph.make(Op::Mul, {x, y}) == graph.make(Op::Mul, {y, x}));
  CHECK(graph.make(Op::Sub, graph.make(Op::Add, x, 3), 3) == x);
  CHECK(graph.make(Op::Add, {graph.make(Op::Add, x, 3), y}) == graph.make(Op::Add, graph.make(Op::Add, {x, y}), 3));
  CHECK(graph.make(Op::Or, {graph.make(Op::Shl, x, 5), graph.make(Op::UShr, x, 27)}) ==
        graph.make(Op::RotateLeft, x, 5));
  CHECK(graph.make(Op::Less, graph.make(Op::And, x, 0xff), 256) == graph.int_constant(1));
  CHECK(graph.make(Op::Less, {graph.int_constant(4), x}) == graph.negated(graph.make(Op::Less, x, 5)));
  CHECK(graph.make(Op::Select, {graph.make(Op::Less, {x, y}), x, y}) == graph.make(Op::Min, {x, y}));
  Node* is_even = graph.make(Op::Equal, graph.make(Op::And, x, 1), 0);
  Node* choice = graph.make(Op::Select, {is_even, graph.int_constant(9), graph.int_constant(0)});
  CHECK(graph.make(Op::Less, choice, 1) == graph.negated(is_even));
  CHECK(
      graph.make(Op::Overflows, {graph.make(Op::And, x, 0xff), graph.make(Op::And, y, 0xff)}, Op::Mul)->is_constant(0));
  CHECK(graph.make(Op::Overflows, {graph.int_constant(1 << 16), graph.int_constant(1 << 15)}, Op::Mul)->is_constant(1));
}

TEST_CASE_FIXTURE(TestGraph, "floating-point operations fold only where no value tells the difference") {
  Node* x = parameter(Kind::Double);
  const auto with = [&](Op op, double y) { return graph.make(op, {x, graph.real_constant(Kind::Double, y)}); };
  const auto over = [&](double y) { return graph.make(Op::Div, {x, graph.real_constant(Kind::Double, y), nullptr}); };
  CHECK(over(4) == with(Op::Mul, 0.25));
  CHECK(over(10)->is(Op::Div));
  CHECK(with(Op::Add, 0)->is(Op::Add));
  CHECK(with(Op::Mul, 0)->is(Op::Mul));
  CHECK(graph.make(Op::Equal, {x, x})->is(Op::Equal));
}

TEST_CASE_FIXTURE(TestGraph, "value numbering tells nodes apart by their payloads") {
  Node* x = parameter(Kind::Int);
  Node* d = parameter(Kind::Double);
  CHECK(graph.make(Op::Overflows, {x, x}, Op::Add) == graph.make(Op::Overflows, {x, x}, Op::Add));
  CHECK(graph.make(Op::Overflows, {x, x}, Op::Add) != graph.make(Op::Overflows, {x, x}, Op::Mul));
  CHECK(graph.make(Op::Narrow, {x}, BasicType::Byte) != graph.make(Op::Narrow, {x}, BasicType::Short));
  CHECK(graph.make(Op::Compare, {d, d}, NanIs::Less) != graph.make(Op::Compare, {d, d}, NanIs::Greater));
  CHECK(graph.real_constant(Kind::Double, 0.0) != graph.real_constant(Kind::Double, -0.0));
  const auto at_most = [&](int high) {
    return graph.pi(x, graph.anchor_at(entry), Type::of(IntRange::between(32, 0, high)));
  };
  CHECK(at_most(9) == at_most(9));
  CHECK(at_most(9) != at_most(8));
}

TEST_CASE_FIXTURE(TestGraph, "a rule that reads past its operands runs again when what it read has changed") {
  Node* x = parameter(Kind::Int);
  Node* count = parameter(Kind::Int);
  Node* other = parameter(Kind::Int);
  Node* back = graph.make(Op::UShr, {x, graph.make(Op::Neg, {other})});
  const Node* end = end_with_return(entry, graph.make(Op::Or, {graph.make(Op::Shl, {x, count}), back}));
  graph.replace(other, count);
  simplify(compilation);
  CHECK(end->in(0)->is(Op::RotateLeft));
}

TEST_CASE("a division by a constant gives Java's quotient and remainder without dividing") {
  std::mt19937_64 random(1);
  for (int round = 0; round < 1000; round++) {
    const Kind kind = round % 2 == 0 ? Kind::Int : Kind::Long;
    const Op op = round % 4 < 2 ? Op::Div : Op::Rem;
    const int64_t divisor = random_number(random, kind);
    if (divisor >= -1 && divisor <= 1) continue;
    TestGraph test;
    Node* x = test.parameter(kind);
    const Node* end =
        test.end_with_return(test.entry, test.graph.make(op, {x, test.graph.integer_constant(kind, divisor), nullptr}));
    REQUIRE(reduce_strength(test.compilation));
    simplify(test.compilation);
    REQUIRE(to_string(test.graph).find(name_of(op)) == std::string::npos);
    for (int i = 0; i < 30; i++) {
      // Every other one is beside a multiple, where rounding shows.
      const int64_t any = random_number(random, kind);
      const int64_t dividend = i % 2 == 0 ? any : truncated(kind, any - any % divisor + random() % 3 - 1);
      Values known = {{x, dividend}};
      if (value_of(end->in(0), known) != truncated(kind, result_of(op, kind, dividend, divisor)))
        FAIL(dividend, " by ", divisor);
    }
  }
}

}  // namespace
}  // namespace minispot::c2
