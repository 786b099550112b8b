// Range-check elimination: tests an index for its first and its last trip, in front of the loop.
//
//     for (i = 0; i < n; i++) {              guard(c >= 0 && 2 * (n - 1) + c < a.length);
//       guard(2 * i + c in a); ...     =>    for (i = 0; i < n; i++) ...
//
// The ends are computed as longs, so an index that wraps round fails. If the types decide both tests, as in
// `i < a.length`, nothing is left. Otherwise they are predicates (predicates.h). Any guard that compares an affine
// value with an invariant is treated so, such as the tests in `String.charAt`. long_checks.h has those on longs.
//
// Needs: loops counted.
#include "base/flags.h"
#include "c2/loops/counted_loop.h"
#include "c2/loops/long_checks.h"
#include "c2/loops/loop_facts.h"
#include "c2/loops/predicates.h"
#include "c2/passes.h"

namespace minispot::c2 {
namespace {

// A check must run this often for each entry of the loop to be worth two predicates.
constexpr double kLeastRunsToPredicate = 2;

// Longs: `low` is inside, and `end` is just outside.
struct Interval {
  Node* low;
  Node* end;
};

class RangeChecks {
 public:
  RangeChecks(LoopValues& values, const CountedLoop& counted)
      : graph_(values.graph), loop_(values.loop), values_(values), counted_(counted), predicates_(graph_, loop_) {}

  bool run() {
    bool changed = false;
    for (const Block* block : loop_.blocks) {
      if (!counted_.body()->dominates(block) && !counted_.stride->is_constant()) continue;
      for (Node* node : block->nodes()) changed |= node->is(Op::Guard) && eliminate(node);
    }
    return changed;
  }

 private:
  bool eliminate(Node* guard) {
    Node* test = guard->in(0);
    if (test->is(Op::Equal)) return replace_by_predicate(guard, condition_for_alignment(values_, guard));
    if (!test->is(Op::Below, Op::Less)) return false;
    if (test->in(0)->kind() == Kind::Long)
      return replace_by_predicate(guard, condition_for_long_range(values_, counted_, guard));
    if (test->in(0)->kind() != Kind::Int || counted_.counter->kind() != Kind::Int) return false;
    const std::optional<size_t> changing = values_.changing_operand(test);
    if (!changing) return false;
    const std::optional<Interval> allowed = allowed_by(guard, *changing);
    const std::optional<Affine> index = values_.affine(test->in(*changing));
    const std::optional<Interval> reached =
        allowed && index ? reached_by(*index, guard, test->in(1 - *changing)) : std::nullopt;
    if (!reached) return false;

    std::vector<Node*> failures = {is_less(reached->low, allowed->low), is_less(allowed->end, reached->end)};
    std::erase(failures, graph_.int_constant(0));
    if (!failures.empty() && !bet_against(failures, guard->block)) return false;
    if (test->is(Op::Below)) note_non_negative(test->in(0)->unwrapped());
    graph_.remove_guard(guard);
    return true;
  }

  bool replace_by_predicate(Node* guard, Node* condition) {
    if (condition == nullptr) return false;
    Node* failure = graph_.negated(condition);
    if (!failure->is_constant(0) && !bet_against({&failure, 1}, guard->block)) return false;
    graph_.remove_guard(guard);
    return true;
  }

  // An index that is known not to be negative makes for better addresses.
  void note_non_negative(Node* index) {
    if (index != counted_.counter || !counted_.goes_up || index->type.range.high < 0) return;
    index->type = index->type.intersect(Type::of(IntRange::non_negative(32)));
  }

  std::optional<Interval> allowed_by(const Node* guard, size_t changing) {
    const Node* test = guard->in(0);
    Node* bound = widened(test->in(1 - changing));
    if (test->is(Op::Below)) {
      if (changing != 0 || !guard->expected()) return std::nullopt;
      return Interval{graph_.long_constant(0), bound};
    }
    if (changing == 1) bound = plus(bound, 1);  // b < x is !(x < b + 1)
    if (guard->expected() == (changing == 0)) return Interval{graph_.long_constant(INT32_MIN), bound};
    return Interval{bound, graph_.long_constant(int64_t{INT32_MAX} + 1)};
  }

  std::optional<Interval> reached_by(const Affine& index, const Node* guard, Node* bound) {
    Node* first = widened(index.first);
    const bool follows_test = counted_.body()->dominates(guard->block);
    Node* travel = follows_test ? travel_of(index, bound) : travel_before_test(index);
    if (travel == nullptr) return std::nullopt;
    Node* last = graph_.make(Op::Add, {first, travel});
    if (index.step->type.range.low >= 0) return Interval{first, plus(last, 1)};
    if (index.step->type.range.high <= 0) return Interval{last, plus(first, 1)};
    // A loop that makes no trip should not fail by a step backwards.
    last = graph_.make(Op::Select, {counted_.is_before(graph_, counted_.start(), counted_.limit), last, first});
    return Interval{graph_.make(Op::Min, {first, last}), plus(graph_.make(Op::Max, {first, last}), 1)};
  }

  // From the index of the first trip to that of the last, or further. Null if it is not known.
  Node* travel_of(const Affine& index, Node* bound) {
    // The counter itself stops short of the limit, whatever its stride. Against any other bound that is too coarse.
    const bool is_counter = index.first == counted_.start() && index.step == counted_.stride;
    if (is_counter && (!index.step->is_constant() || counted_.limit->unwrapped() == bound->unwrapped())) {
      return plus(graph_.make(Op::Sub, {widened(counted_.limit), widened(counted_.start())}),
                  counted_.goes_up ? -1 : 1);
    }
    if (!counted_.stride->is_constant()) return nullptr;
    return graph_.make(Op::Mul, {plus(counted_.trips(graph_), -1), widened(index.step)});
  }

  // What comes before the test, as in a do-while loop, runs once more than the test passes.
  Node* travel_before_test(const Affine& index) {
    return graph_.make(Op::Mul, {graph_.make(Op::Max, counted_.trips(graph_), 0), widened(index.step)});
  }

  bool bet_against(std::span<Node* const> failures, const Block* block) {
    const std::optional<TrapReason> reason = predicates_.reason_to_move_from(block, TrapReason::RangePredicate);
    if (!reason || block->frequency < kLeastRunsToPredicate * loop_.preheader()->frequency) return false;
    if (std::ranges::any_of(failures, [](const Node* failure) { return failure->is_constant(1); })) return false;
    for (Node* failure : failures) predicates_.require(failure, false, *reason);
    return true;
  }

  Node* widened(Node* value) { return as_long(graph_, value); }
  Node* plus(Node* value, int64_t term) { return graph_.make(Op::Add, value, term); }

  // These longs are far from wrapping round, so two that differ by a constant compare by that.
  Node* is_less(Node* a, Node* b) {
    const auto split = [](Node* sum) {
      const bool has_term = sum->has_constant_operand(Op::Add);
      Node* base = has_term ? sum->in(0) : sum;
      return std::pair(base->is(Op::Convert) ? base->in(0)->unwrapped() : base, has_term ? *sum->in(1)->integer() : 0);
    };
    const auto [a_base, a_term] = split(a);
    const auto [b_base, b_term] = split(b);
    if (a_base == b_base) return graph_.int_constant(a_term < b_term ? 1 : 0);
    return graph_.make(Op::Less, {plus(a, -b_term), plus(b, -b_term)});
  }

  Graph& graph_;
  const Loop& loop_;
  LoopValues& values_;
  const CountedLoop& counted_;
  Predicates predicates_;
};

}  // namespace

bool predicate_range_checks(Compilation& compilation) {
  if (!flags.RangeCheckElimination) return false;
  return transform_loops(compilation.graph, [&](Loop& loop) {
    LoopValues values(compilation.graph, loop);
    const std::optional<CountedLoop> counted = CountedLoop::of(values);
    return counted && RangeChecks(values, *counted).run();
  });
}

}  // namespace minispot::c2
