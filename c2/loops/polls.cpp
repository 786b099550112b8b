// Takes the safepoint poll out of a counted inner loop. One that is known to be short loses it. Others are cut into
// strips, and poll between those:
//
//     for (; i < n; i++) { poll; f(i); }   =>   for (;; poll) {
//                                                 for (end = min(n, i + 4096); i < end; i++) f(i);
//                                                 if (i >= n) break;
//                                               }
//
// Needs: to be the last loop pass, since the others take their frame state from the poll.
#include "c2/loops/loop_copy.h"
#include "c2/loops/loop_facts.h"
#include "c2/loops/passes.h"

namespace minispot::c2 {
namespace {

constexpr int64_t kTripsPerStrip = 4096;
// Below this, setting up a strip costs more than the polls.
constexpr double kLeastTrips = 8;
constexpr double kAnotherStrip = 0.01;

// With a variable stride a strip may be shorter.
Node* end_of_strip(Graph& graph, const CountedLoop& counted, Node* start) {
  const Kind kind = start->kind();
  const int64_t longest = IntRange::max_of(bits_of(kind)) / 2;
  const int64_t reach =
      std::min(kTripsPerStrip * std::abs(counted.stride->integer().value_or(kTripsPerStrip)), longest);
  const int64_t step = counted.goes_up ? reach : -reach;
  const int64_t extreme = counted.goes_up ? IntRange::max_of(bits_of(kind)) : IntRange::min_of(bits_of(kind));
  const Op nearer = counted.goes_up ? Op::Min : Op::Max;
  Node* clamped = graph.make(nearer, {start, graph.integer_constant(kind, extreme - step)});
  return graph.make(nearer, {graph.make(Op::Add, {clamped, graph.integer_constant(kind, step)}), counted.limit});
}

void cut_into_strips(Graph& graph, const Loop& loop, const CountedLoop& counted, Node* poll) {
  const std::vector<Node*> phis(loop.header->phis.begin(), loop.header->phis.end());
  Prologue prologue(graph, loop);
  NewLoop strips(graph, prologue.start(), phi_types(loop));
  prologue.enter_loop(strips.header());

  Node* branch = counted.block->last;
  Node* in_strip = counted.is_before(graph, counted.counter, end_of_strip(graph, counted, counted.start()));
  graph.set_input(branch, 0, counted.staying_edge == 0 ? in_strip : graph.make(Op::Not, {in_strip}));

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

bool thin_out(Graph& graph, const Loop& loop) {
  Node* poll = poll_of(loop);
  if (poll == nullptr || !loop.children.empty() || is_dominated_by_calls(loop)) return false;
  LoopValues values(graph, loop);
  const std::optional<CountedLoop> counted = CountedLoop::of(values);
  if (!counted) return false;
  if (counted->most_trips() <= kTripsPerStrip) {
    graph.remove(poll);
    return true;
  }
  // The poll's state would reduce such a phi on every trip.
  const bool has_vector =
      std::ranges::any_of(loop.header->phis, [](const Node* phi) { return phi->kind() == Kind::Vector; });
  if ((expected_trips(loop) < kLeastTrips && !has_vector) || !tests_before_any_effect(loop, *counted)) return false;
  cut_into_strips(graph, loop, *counted, poll);
  return true;
}

}  // namespace

bool thin_out_polls(Compilation& compilation) {
  return transform_loops(compilation.graph, [&](Loop& loop) { return thin_out(compilation.graph, loop); });
}

}  // namespace minispot::c2
