#include "c2/loops/counted_loop.h"

namespace minispot::c2 {
namespace {

// Larger offsets and constant strides are not counted, so arithmetic on them here cannot overflow.
constexpr int64_t kMaxConstant = 1 << 20;
constexpr int64_t kMaxVariableStride = 1 << 30;

bool is_small_constant(const Node* node) {
  return node->integer() && node->type.range.is_within(-kMaxConstant, kMaxConstant);
}

// Fills in the counter, its offset and its stride.
bool read_counter(LoopValues& values, Node* compared, CounterTest& test) {
  compared = compared->unwrapped();
  const bool has_offset = compared->is(Op::Add) && is_small_constant(compared->in(1));
  test.offset = has_offset ? *compared->in(1)->integer() : 0;
  test.counter = has_offset ? compared->in(0)->unwrapped() : compared;
  if (!test.counter->is(Op::Phi) || test.counter->block != values.loop.header) return false;
  test.stride = values.step_of(test.counter);
  if (test.stride == nullptr) return false;
  return !test.stride->is_constant() || (is_small_constant(test.stride) && !test.stride->is_constant(0));
}

std::optional<CounterTest> test_ending(Block* block, LoopValues& values) {
  const Loop& loop = values.loop;
  if (!block->last->is(Op::If) || loop.contains(block->successors[0]) == loop.contains(block->successors[1])) {
    return std::nullopt;
  }
  CounterTest test = {};
  test.block = block;
  test.staying_edge = loop.contains(block->successors[0]) ? 0 : 1;
  test.comparison = block->last->in(0);
  const bool is_negated = test.comparison->is(Op::Not);
  if (is_negated) test.comparison = test.comparison->in(0);
  const bool stays_if_true = (test.staying_edge == 0) != is_negated;
  if (!test.comparison->is(Op::Less) && !(test.comparison->is(Op::Equal) && !stays_if_true)) return std::nullopt;

  test.bound_input = values.is_invariant(test.comparison->in(0)) ? 0 : 1;
  if (!values.is_invariant(test.bound()) || !read_counter(values, test.comparison->in(1 - test.bound_input), test)) {
    return std::nullopt;
  }
  if (test.comparison->is(Op::Equal)) {
    test.relation = CounterTest::Relation::Unequal;
    test.goes_up = test.stride->is_constant(1);
    return test.goes_up || test.stride->is_constant(-1) ? std::optional(test) : std::nullopt;
  }
  test.relation = stays_if_true ? CounterTest::Relation::Before : CounterTest::Relation::UpTo;
  test.goes_up = stays_if_true == (test.bound_input == 1);
  return test.safe_strides().is_empty() ? std::nullopt : std::optional(test);
}

int64_t magnitude_of(const IntRange& strides) { return std::max(strides.high, -strides.low); }

}  // namespace

std::vector<CounterTest> CounterTest::all_of(LoopValues& values) {
  std::vector<CounterTest> tests;
  for (Block* block : values.loop.blocks) {
    if (block->loop != &values.loop || !values.loop.runs_on_every_trip(block)) continue;
    if (const std::optional<CounterTest> test = test_ending(block, values)) tests.push_back(*test);
  }
  return tests;
}

IntRange CounterTest::safe_starts() const {
  const int bits = bits_of(counter->kind());
  return IntRange::between(bits, IntRange::min_of(bits) - std::min<int64_t>(offset, 0),
                           IntRange::max_of(bits) - std::max<int64_t>(offset, 0));
}

// The counter must fit its last step past the bound, and the bound must fit being moved to the counter's side.
IntRange CounterTest::safe_bounds() const {
  const int bits = bits_of(counter->kind());
  const int64_t inclusive = relation == Relation::UpTo ? 1 : 0;
  const int64_t lead = goes_up ? offset : -offset;
  const int64_t margin_ahead = magnitude_of(safe_strides()) - 1 + inclusive + std::max<int64_t>(-lead, 0);
  const int64_t margin_behind = std::max<int64_t>(lead - inclusive, 0);
  return IntRange::between(bits, IntRange::min_of(bits) + (goes_up ? margin_behind : margin_ahead),
                           IntRange::max_of(bits) - (goes_up ? margin_ahead : margin_behind));
}

IntRange CounterTest::safe_strides() const {
  const int bits = bits_of(counter->kind());
  const IntRange& strides = stride->type.range;
  if (goes_up)
    return IntRange::between(bits, std::max<int64_t>(strides.low, 1), std::min(strides.high, kMaxVariableStride));
  return IntRange::between(bits, std::max(strides.low, -kMaxVariableStride), std::min<int64_t>(strides.high, -1));
}

bool CounterTest::is_safe() const {
  const auto holds = [](const Node* node, const IntRange& safe) {
    return node->type.range.is_within(safe.low, safe.high);
  };
  return relation != Relation::Unequal && holds(stride, safe_strides()) && holds(start(), safe_starts()) &&
         holds(bound(), safe_bounds());
}

std::optional<CountedLoop> CountedLoop::of(LoopValues& values) {
  for (const CounterTest& test : all_of(values)) {
    if (!test.is_safe()) continue;
    values.note_never_wraps(test.counter);
    const int64_t inclusive = test.relation == Relation::UpTo ? 1 : 0;
    return CountedLoop{test,
                       values.graph.make(Op::Add, test.bound(), (test.goes_up ? inclusive : -inclusive) - test.offset)};
  }
  return std::nullopt;
}

Node* CountedLoop::trips(Graph& graph) const {
  Node* from = as_long(graph, start());
  Node* to = as_long(graph, limit);
  Node* distance = goes_up ? graph.make(Op::Sub, {to, from}) : graph.make(Op::Sub, {from, to});
  const int64_t step = std::abs(*stride->integer());
  Node* rounded_up = graph.make(Op::Add, distance, step - 1);
  if (!std::has_single_bit<uint64_t>(step))
    return graph.make(Op::Div, {rounded_up, graph.long_constant(step), nullptr});
  return graph.make(Op::Shr, rounded_up, std::countr_zero<uint64_t>(step));
}

uint64_t CountedLoop::most_trips() const {
  const int64_t low = (goes_up ? start() : limit)->type.range.low;
  const int64_t high = (goes_up ? limit : start())->type.range.high;
  if (high <= low) return 0;
  const uint64_t shortest_step = goes_up ? stride->type.range.low : -stride->type.range.high;
  return (static_cast<uint64_t>(high) - static_cast<uint64_t>(low) - 1) / shortest_step + 1;
}

Node* CounterTest::is_before(Graph& graph, Node* value, Node* end) const {
  return goes_up ? graph.make(Op::Less, {value, end}) : graph.make(Op::Less, {end, value});
}

Node* CountedLoop::limit_for_groups_of(Graph& graph, int count) const {
  const Kind kind = counter->kind();
  const int64_t extreme = goes_up ? IntRange::min_of(bits_of(kind)) : IntRange::max_of(bits_of(kind));
  const Op clamp = goes_up ? Op::Max : Op::Min;
  if (!stride->is_constant()) {
    Node* reach = graph.make(Op::Mul, graph.convert(stride, Kind::Long), count - 1);
    return graph.convert(graph.make(clamp, graph.make(Op::Sub, {graph.convert(limit, Kind::Long), reach}), extreme),
                         kind);
  }
  const int64_t reach = (count - 1) * *stride->integer();
  return graph.make(Op::Sub, graph.make(clamp, limit, extreme + reach), reach);
}

// So close to the end of the range that the sum would wrap round, it is measured from an earlier point.
Node* CountedLoop::limit_within(Graph& graph, Node* distance) const {
  const int bits = bits_of(counter->kind());
  const int64_t farthest = distance->type.range.high;
  const int64_t last_safe = goes_up ? IntRange::max_of(bits) - farthest : IntRange::min_of(bits) + farthest;
  const Op nearer = goes_up ? Op::Min : Op::Max;
  Node* from = graph.make(nearer, start(), last_safe);
  return graph.make(nearer, {graph.make(goes_up ? Op::Add : Op::Sub, {from, distance}), limit});
}

void CountedLoop::expect_trips(Graph& graph, double trips) const {
  block->probabilities[leaving_edge()] = 1 / (trips + 1);
  block->probabilities[staying_edge] = trips / (trips + 1);
  graph.control_changed();
}

Node* as_long(Graph& graph, Node* value) {
  const bool has_term = value->has_constant_operand(Op::Add);
  if (!has_term || ranges::add_may_overflow(value->in(0)->type.range, value->in(1)->type.range))
    return graph.convert(value, Kind::Long);
  return graph.make(Op::Add, {as_long(graph, value->in(0)), graph.convert(value->in(1), Kind::Long)});
}

}  // namespace minispot::c2
