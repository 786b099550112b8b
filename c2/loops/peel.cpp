// Peeling: runs the first trips of a loop as straight code.
//
// "peel" takes one trip where that makes something invariant: a flag that only the first trip sees set, or a check
// that may no longer be hoisted as a bet, and that the peeled trip makes for all the others.
//
//     for (first = true; ...; first = false) { if (!first) a(); b(); }   =>   b(); for (...) { a(); b(); }
//
// "unroll-short" takes all trips of a small loop with a constant count. Indices become constants, so escape analysis
// can take the arrays apart.
//
// "peel-chains" takes one trip for each object of a fresh linked list that the loop walks. That is how a stream wraps
// its stages, so their classes become known, and their calls can be inlined. Load elimination then follows the links at
// once, so that escape analysis does not see the calls and branches that they rule out.
//
// Needs: Checkpoints, which take the place of the peeled Polls.
#include "c2/ir/frame_state.h"
#include "c2/loops/loop_copy.h"
#include "c2/loops/loop_facts.h"
#include "c2/passes.h"

namespace minispot::c2 {
namespace {

constexpr size_t kMaxPeeledSize = 150;
constexpr double kLeastTripsToPeel = 4;
constexpr uint64_t kMaxShortTrips = 16;
constexpr size_t kMaxFullyUnrolledSize = 200;
// More is spent where an allocation may go.
constexpr size_t kMaxUnrolledSizeForNewArray = 600;
constexpr uint64_t kMaxChainLength = 8;
constexpr size_t kMaxChainTripSize = 300;
constexpr double kLeastEntriesToUnroll = 0.05;

void turn_into_checkpoint(Graph& graph, Node* poll) {
  graph.create_before(poll, Op::Checkpoint, {}, {poll->state()});
  graph.remove(poll);
}

void peel(LoopValues& values, uint64_t count) {
  Prologue prologue(values.graph, values.loop);
  Progress progress = prologue.start();
  for (uint64_t i = 0; i < count; i++) {
    Trip trip(values, progress);
    turn_into_checkpoint(values.graph, trip.copy_of(values.loop.poll()));
    progress = trip.end();
  }
  prologue.enter_loop(progress);
}

bool has_flag_of_first_trip(LoopValues& values) {
  return std::ranges::any_of(values.loop.header->phis, [&](const Node* phi) {
    const auto is_test = [&](Node* user) {
      return user->is(Op::Equal) && values.is_invariant(user->in(user->in(0) == phi ? 1 : 0));
    };
    return values.is_invariant(phi->in(Loop::kBack)) && std::ranges::any_of(phi->uses(), is_test);
  });
}

bool has_check_that_cannot_be_hoisted(LoopValues& values) {
  return !may_bet(values.loop.poll()->state(), TrapReason::Predicate) &&
         any_node_in(values.loop, [&](const Node* node) {
           return node->is(Op::Guard) && values.loop.runs_on_every_trip(node->block);
         });
}

bool may_peel(const Loop& loop) { return loop.children.empty() && loop.poll() != nullptr; }

bool peel_first_trip(Compilation& compilation, const Loop& loop) {
  if (!may_peel(loop) || expected_trips(loop) < kLeastTripsToPeel) return false;
  LoopValues values(compilation.graph, loop);
  if (is_dominated_by_calls(loop) || !(has_flag_of_first_trip(values) || has_check_that_cannot_be_hoisted(values)))
    return false;
  const size_t size = values.size();
  if (size > kMaxPeeledSize || !prepare_to_copy(compilation, loop, size)) return false;
  peel(values, 1);
  return true;
}

bool indexes_new_array(const Node* node) {
  return node->is(Op::LoadElement, Op::StoreElement) && node->in(0)->unwrapped()->is(Op::NewArray);
}

bool unroll_fully(Compilation& compilation, const Loop& loop) {
  Graph& graph = compilation.graph;
  if (!may_peel(loop) || loop.preheader()->frequency < kLeastEntriesToUnroll) return false;
  LoopValues values(graph, loop);
  const std::optional<CountedLoop> counted = CountedLoop::of(values);
  if (!counted || !counted->start()->is_constant() || !counted->limit->is_constant() || !counted->stride->is_constant())
    return false;
  const uint64_t trips = counted->most_trips();
  const size_t size = values.size();
  const size_t budget = any_node_in(loop, &indexes_new_array) ? kMaxUnrolledSizeForNewArray : kMaxFullyUnrolledSize;
  if (trips > kMaxShortTrips || trips * size > budget || !prepare_to_copy(compilation, loop, size * trips))
    return false;
  peel(values, trips);
  turn_into_checkpoint(graph, loop.poll());
  graph.keep_only_successor(counted->block, counted->leaving_edge());
  return true;
}

Node* value_stored_in(const Node* object, const Field* field) {
  for (const Node* user : object->uses()) {
    if (user->is(Op::StoreField) && user->in(0) == object && user->memory().field == field)
      return user->in(1)->unwrapped();
  }
  return nullptr;
}

// For `p = fresh; …; p = p.next`, an estimate of how many fresh objects `p` will be.
uint64_t length_of_fresh_chain(const Node* phi) {
  const Node* step = phi->in(Loop::kBack)->unwrapped();
  if (!step->is(Op::LoadField) || step->in(0)->unwrapped() != phi) return 0;
  uint64_t length = 0;
  const Node* object = phi->in(Loop::kEntry)->unwrapped();
  for (; object != nullptr && object->is(Op::New) && length < kMaxChainLength; length++) {
    object = value_stored_in(object, step->memory().field);
  }
  return length;
}

bool peel_chain(Compilation& compilation, const Loop& loop) {
  if (!may_peel(loop) || loop.preheader()->frequency < kLeastEntriesToUnroll) return false;
  uint64_t trips = 0;
  for (const Node* phi : loop.header->phis) trips = std::max(trips, length_of_fresh_chain(phi));
  if (trips < 2) return false;
  LoopValues values(compilation.graph, loop);
  const size_t size = values.size();
  if (size > kMaxChainTripSize || !prepare_to_copy(compilation, loop, size * trips)) return false;
  peel(values, trips);
  return true;
}

}  // namespace

bool peel_chains(Compilation& compilation) {
  return transform_loops(compilation.graph, [&](Loop& loop) { return peel_chain(compilation, loop); });
}

bool peel_loops(Compilation& compilation) {
  return transform_loops(compilation.graph, [&](Loop& loop) { return peel_first_trip(compilation, loop); });
}

// Unrolling an inner loop may leave the outer one small enough, once it is simplified.
bool unroll_short_loops(Compilation& compilation) {
  constexpr int kMaxRounds = 3;
  return transform_loops_in_rounds(compilation, kMaxRounds,
                                   [&](Loop& loop) { return unroll_fully(compilation, loop); });
}

}  // namespace minispot::c2
