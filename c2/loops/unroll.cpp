// Unrolling: puts a loop that makes several trips for each test in front of a small counted one.
//
//     for (; i < n; i++) f(i);   =>   for (; i < n - 3; i += 4) { f(i); f(i + 1); f(i + 2); f(i + 3); }
//                                     for (; i < n; i++) f(i);
//
// The old loop does the rest, which is so short that it needs no poll. Vector loops are unrolled like any other.
// So is a loop that locks one object on each trip, since "merge-locks" can then make one lock of several.
//
// Needs: loops counted, and no Checkpoints.
#include "base/flags.h"
#include "c2/loops/loop_copy.h"
#include "c2/loops/loop_facts.h"
#include "c2/passes.h"

namespace minispot::c2 {
namespace {

constexpr int kMaxFactor = 4;
constexpr size_t kMaxUnrolledSize = 72;
constexpr double kLeastUnrolledTrips = 3;
// For each call of the method. Colder loops are not worth the code.
constexpr double kLeastFrequency = 4;

int factor_for(size_t size, double trips) {
  int factor = kMaxFactor;
  while (factor > 1 && (factor * size > kMaxUnrolledSize || trips < factor * kLeastUnrolledTrips)) factor /= 2;
  return factor;
}

void add_unrolled_loop(LoopValues& values, const CountedLoop& counted, int factor) {
  Graph& graph = values.graph;
  const Loop& loop = values.loop;
  const double trips = expected_trips(loop);
  Prologue prologue(graph, loop);
  NewLoop unrolled(graph, prologue.start(), phi_types(loop));

  Substitution at_header(values, unrolled.header().values);
  if (Node* poll = loop.poll()) {
    at_header.append_copy(unrolled.header().block, poll);
    graph.remove(poll);
  }
  Node* goes_on = counted.is_before(graph, at_header.of(counted.counter), counted.limit_for_groups_of(graph, factor));
  const auto [body, exit] = unrolled.repeat_while(goes_on, trips / factor);

  Progress progress = {body, unrolled.header().values};
  for (int i = 0; i < factor; i++) {
    const Trip trip(values, progress);
    graph.keep_only_successor(trip.copy_of(counted.block), counted.staying_edge);
    progress = trip.end();
    // So that no trip waits for the sum of the one before.
    Node* steps = graph.make(Op::Mul, counted.stride, i + 1);
    progress.values[std::ranges::find(loop.header->phis, counted.counter) - loop.header->phis.begin()] =
        graph.make(Op::Add, {at_header.of(counted.counter), steps});
  }
  unrolled.close(progress);
  prologue.enter_loop({exit, unrolled.header().values});
  counted.expect_trips(graph, factor / 2.0);
}

bool unroll(Compilation& compilation, const Loop& loop) {
  if (!loop.children.empty() || loop.header->frequency < kLeastFrequency) return false;
  LoopValues values(compilation.graph, loop);
  const auto is_costly = [&](const Node* node) {
    if (node->is(Op::MonitorEnter)) return !flags.EliminateLocks || !values.is_invariant(node->in(0));
    if (node->is(Op::CallLeaf, Op::ArrayCopy)) return is_common_in(loop, node);
    return node->has(kSafepoint) && !node->is(Op::Poll);
  };
  if (any_node_in(loop, is_costly)) return false;
  const std::optional<CountedLoop> counted = CountedLoop::of(values);
  if (!counted || (!counted->stride->is_constant() && counted->counter->kind() != Kind::Int)) return false;
  const size_t size = values.size();
  const int factor = factor_for(size, expected_trips(loop));
  if (factor == 1 || !prepare_to_copy(compilation, loop, size * factor)) return false;
  add_unrolled_loop(values, *counted, factor);
  return true;
}

}  // namespace

bool unroll_loops(Compilation& compilation) {
  return transform_loops(compilation.graph, [&](Loop& loop) { return unroll(compilation, loop); });
}

}  // namespace minispot::c2
