// Takes the safepoint poll out of counted inner loops.
//
// "short-loops" removes it if the loop is sure to end soon, or if the profile makes that a good bet. "strips" cuts
// the others into pieces, and polls between those:
//
//     for (; i < n; i++) { poll; f(i); }   =>   for (;; poll) {
//                                                 for (end = min(n, i + 4096); i < end; i++) f(i);
//                                                 if (i >= n) break;
//                                               }
//
// Needs: no more predicates to come, since those take their frame state from the poll.
// After HotSpot's loop strip mining.
#include "c2/loops/loop_copy.h"
#include "c2/loops/loop_facts.h"
#include "c2/loops/predicates.h"
#include "c2/passes.h"

namespace minispot::c2 {
namespace {

constexpr int64_t kTripsPerStrip = 4096;
// In nodes: about a millisecond.
constexpr size_t kMostWorkWithoutPoll = 1 << 23;
// With fewer trips, the guard or the strip costs more than the polls.
constexpr double kLeastTripsToBet = 4;
constexpr double kLeastTripsToCut = 8;
constexpr double kMostTripsToBet = 5000;
constexpr double kAnotherStrip = 0.01;

// With a variable stride a strip may be shorter.
Node* length_of_strip(Graph& graph, const CountedLoop& counted) {
  const int64_t stride = std::abs(counted.stride->integer().value_or(kTripsPerStrip));
  return graph.integer_constant(counted.counter->kind(), std::min<int64_t>(kTripsPerStrip * stride, INT32_MAX / 2));
}

void cut_into_strips(Graph& graph, const Loop& loop, const CountedLoop& counted, Node* poll) {
  const std::vector<Node*> phis(loop.header->phis.begin(), loop.header->phis.end());
  Prologue prologue(graph, loop);
  NewLoop strips(graph, prologue.start(), phi_types(loop));
  prologue.enter_loop(strips.header());

  Node* branch = counted.block->last;
  Node* in_strip =
      counted.is_before(graph, counted.counter, counted.limit_within(graph, length_of_strip(graph, counted)));
  graph.set_input(branch, 0, counted.staying_edge == 0 ? in_strip : graph.negated(in_strip));

  Block* between = graph.split_edge(counted.block, counted.leaving_edge());
  Block* exit = graph.split_before(between->last);
  Block* latch = graph.add_block();
  graph.end_with_if(between, counted.is_before(graph, counted.counter, counted.limit), latch, exit, kAnotherStrip);
  graph.unlink(poll);
  graph.append(latch, poll);
  strips.close({latch, phis});
}

// Then the header may run once more between two strips.
bool tests_before_any_effect(const Loop& loop, const CountedLoop& counted) {
  if (counted.block != loop.header) return false;
  for (const Node* node : loop.header->nodes()) {
    if (node->has_side_effect()) return false;
  }
  return true;
}

bool bet_on_few_trips(Graph& graph, const Loop& loop, const CountedLoop& counted, int64_t most_trips) {
  const double trips = expected_trips(loop);
  Predicates predicates(graph, loop);
  if (trips < kLeastTripsToBet || trips > kMostTripsToBet || !predicates.may_bet(TrapReason::LongLoop)) return false;
  Node* high = counted.goes_up ? counted.limit : counted.start();
  Node* low = counted.goes_up ? counted.start() : counted.limit;
  if (ranges::subtract_may_overflow(high->type.range, low->type.range)) {
    if (high->kind() == Kind::Long) return false;
    high = graph.convert(high, Kind::Long);
    low = graph.convert(low, Kind::Long);
  }
  Node* distance = graph.make(Op::Sub, {high, low});
  Node* is_short = graph.make(Op::Less, distance, most_trips);
  if (is_short->is_constant(0)) return false;
  predicates.require(is_short, true, TrapReason::LongLoop);
  return true;
}

bool is_candidate(const Loop& loop) {
  return loop.poll() != nullptr && loop.children.empty() && !is_dominated_by_calls(loop);
}

bool remove_poll_if_short(Graph& graph, const Loop& loop) {
  LoopValues values(graph, loop);
  const std::optional<CountedLoop> counted = is_candidate(loop) ? CountedLoop::of(values) : std::nullopt;
  if (!counted) return false;
  const size_t most_trips = kMostWorkWithoutPoll / values.size();
  if (counted->most_trips() > most_trips && !bet_on_few_trips(graph, loop, *counted, static_cast<int64_t>(most_trips)))
    return false;
  graph.remove(loop.poll());
  return true;
}

bool cut_if_long(Graph& graph, const Loop& loop) {
  LoopValues values(graph, loop);
  const std::optional<CountedLoop> counted = is_candidate(loop) ? CountedLoop::of(values) : std::nullopt;
  if (!counted || !tests_before_any_effect(loop, *counted)) return false;
  // A poll would have to save the vectors, and to reduce them for its state.
  const bool has_vectors =
      any_node_in(loop, [](const Node* node) { return node->is(Op::LoadVector, Op::StoreVector); });
  if (expected_trips(loop) < kLeastTripsToCut && !has_vectors) return false;
  cut_into_strips(graph, loop, *counted, loop.poll());
  return true;
}

}  // namespace

bool remove_polls_of_short_loops(Compilation& compilation) {
  return transform_loops(compilation.graph, [&](Loop& loop) { return remove_poll_if_short(compilation.graph, loop); });
}

bool cut_loops_into_strips(Compilation& compilation) {
  return transform_loops(compilation.graph, [&](Loop& loop) { return cut_if_long(compilation.graph, loop); });
}

}  // namespace minispot::c2
