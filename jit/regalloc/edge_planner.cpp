// A block with one predecessor goes on where that one ended. At a merge the predecessors vote, by frequency, on each
// value's place, so moves fall on the rare edges. A loop header loads what the loop uses soon; whatever then fails to
// stay in a register round the loop is left in memory on the next scan, which takes its spill out of the loop.
//
//     90%: x in rax  --+
//                      +-->  x in rax; the rare edge loads it
//     10%: x stored  --+
#include "jit/regalloc/edge_planner.h"

#include <algorithm>
#include <bit>

#include "base/check.h"
#include "jit/lir/operands.h"

namespace minispot::lir {
namespace {

constexpr double kLeastWeight = 1e-9;
// A value counts as stored after a merge if it is on edges of this much weight; the others then store it.
constexpr double kStoredShare = 0.9;
// A loop gives up a value that is in memory on most back edges; or on some, if its use is far enough off.
constexpr double kMostEdges = 0.5;
constexpr double kSomeEdges = 0.02;
constexpr double kDistanceWorthAReload = 50;

}  // namespace

Place pick_register(RegisterSet candidates, bool lives_long) {
  ASSERT(candidates != 0);
  return static_cast<Place>(lives_long ? std::bit_width(candidates) - 1 : std::countr_zero(candidates));
}

EdgePlanner::EdgePlanner(Allocation& allocation, Hints& hints, RegisterSet usable)
    : allocation_(allocation),
      hints_(hints),
      usable_(usable),
      exits_(allocation.graph.arena.make_array<const LiveValue*>(allocation.graph.value_count)),
      ballots_(allocation.graph.arena),
      unseated_(allocation.graph.arena) {}

void EdgePlanner::look_at_exit_of(const Block& block) {
  for (const LiveValue& live : allocation_.liveness(&block).live_out) exits_[live.value->id] = &live;
}

LiveValue EdgePlanner::at_exit(Value value) const {
  return value->block == nullptr ? LiveValue{.value = value, .is_stored = true} : *exits_[value->id];
}

void EdgePlanner::plan_entry(const Block& block) {
  if (block.predecessors.size() == 1) inherit(block);
  if (block.predecessors.size() > 1) merge(block);
}

void EdgePlanner::inherit(const Block& block) {
  const Block& predecessor = *block.predecessors.front();
  bool is_handler = predecessor.last->is(Op::Catch) && predecessor.successors[1] == &block;
  look_at_exit_of(predecessor);
  for (LiveValue& live : allocation_.liveness(&block).live_in) {
    LiveValue before = at_exit(live.value);
    live.place = is_handler ? kInMemory : before.place;
    live.is_stored = before.is_stored;
  }
}

// The leader is found by the Boyer-Moore majority vote, with weights.
void EdgePlanner::count_votes(const Block& block, bool of_back_edges) {
  const auto& live_in = allocation_.liveness(&block).live_in;
  ballots_.assign(live_in.size(), {});
  for (size_t edge = 0; edge < block.predecessors.size(); edge++) {
    const Block& predecessor = *block.predecessors[edge];
    if (allocation_.is_back_edge(&predecessor, &block) != of_back_edges) continue;
    double weight = std::max(predecessor.frequency, kLeastWeight);
    look_at_exit_of(predecessor);
    for (size_t i = 0; i < live_in.size(); i++) {
      Value source = source_on_edge(live_in[i].value, &block, edge);
      if (source->block == nullptr) continue;  // a constant goes anywhere for the same price
      LiveValue vote = at_exit(source);
      Ballot& ballot = ballots_[i];
      ballot.total += weight;
      if (vote.place != kInMemory) ballot.in_register += weight;
      if (vote.is_stored) ballot.stored += weight;
      ballot.lead += vote.place == ballot.leader ? weight : -weight;
      if (ballot.lead < 0 || (ballot.lead == 0 && vote.place != kInMemory)) {
        ballot.leader = vote.place;
        ballot.lead = -ballot.lead;
      }
    }
  }
}

bool EdgePlanner::wants_register(const Block& block, const LiveValue& live, const Ballot& ballot) const {
  if (live.is_unwanted) return false;
  if (live.distance >= kCallDistance) return ballot.in_register >= ballot.total * kStoredShare;
  bool is_needed_soon = is_phi_of(block, live.value) && live.distance <= kNearUse;
  return allocation_.liveness(&block).is_loop_header || is_needed_soon ||
         ballot.in_register >= ballot.total * kMostEdges;
}

void EdgePlanner::seat(LiveValue& live, Place place) {
  live.place = place;
  seats_[place] = &live;
  free_ &= ~set_of(place);
}

// Takes a free register, or else that of the value whose use is furthest off, if that is beyond its own.
void EdgePlanner::find_seat(LiveValue& live) {
  RegisterSet kind = registers_for(live.value->type) & usable_;
  if (RegisterSet candidates = kind & free_; candidates != 0) {
    Place preferred = hints_.preference_of(live.value);
    bool is_free = (candidates & set_of(preferred)) != 0;
    return seat(live, is_free ? preferred : pick_register(candidates, /*lives_long=*/true));
  }
  LiveValue* furthest = &live;
  for (RegisterSet rest = kind; rest != 0; rest &= rest - 1) {
    LiveValue* seated = seats_[std::countr_zero(rest)];
    if (seated->distance > furthest->distance) furthest = seated;
  }
  if (furthest != &live) seat(live, std::exchange(furthest->place, kInMemory));
}

// Seats the value where it costs no move on the likely edges, or else leaves it to `find_seat`.
void EdgePlanner::seat_by_vote(const Block& block, LiveValue& live, const Ballot& ballot) {
  live.place = kInMemory;
  if (!wants_register(block, live, ballot)) return;
  bool may_look_ahead = is_phi_of(block, live.value) && !allocation_.liveness(&block).is_loop_header;
  Place destination = may_look_ahead ? hints_.destination_of(live.value) : kInMemory;
  if ((free_ & set_of(destination)) != 0) {
    seat(live, destination);
  } else if ((free_ & set_of(ballot.leader)) != 0) {
    seat(live, ballot.leader);
  } else {
    unseated_.push_back(&live);
  }
}

void EdgePlanner::merge(const Block& block) {
  auto& live_in = allocation_.liveness(&block).live_in;
  count_votes(block, /*of_back_edges=*/false);
  free_ = usable_;
  unseated_.clear();
  // A phi yields to its input if that lives on.
  for (bool phis : {false, true}) {
    for (size_t i = 0; i < live_in.size(); i++) {
      if (is_phi_of(block, live_in[i].value) == phis) seat_by_vote(block, live_in[i], ballots_[i]);
    }
  }
  std::sort(unseated_.begin(), unseated_.end(), [](const LiveValue* one, const LiveValue* other) {
    return std::pair(one->distance, one) < std::pair(other->distance, other);
  });
  for (LiveValue* live : unseated_) find_seat(*live);

  for (size_t i = 0; i < live_in.size(); i++) {
    LiveValue& live = live_in[i];
    bool is_phi = is_phi_of(block, live.value);
    live.is_stored = live.place == kInMemory || (!is_phi && ballots_[i].stored >= ballots_[i].total * kStoredShare);
    if (is_phi) allocation_.step(live.value).result = live.place;
    if (live.place != kInMemory) hints_.settle(live.value, live.place);
  }
}

bool EdgePlanner::learn_from_back_edges() {
  bool learned = false;
  for (const Block* block : allocation_.order) {
    BlockLiveness& liveness = allocation_.liveness(block);
    if (!liveness.is_loop_header) continue;
    count_votes(*block, /*of_back_edges=*/true);
    RegisterSet crowded = 0;
    for (size_t i = 0; i < liveness.live_in.size(); i++) {
      LiveValue& live = liveness.live_in[i];
      if (live.place == kInMemory || ballots_[i].total == 0) continue;
      double lost = 1 - ballots_[i].in_register / ballots_[i].total;
      live.is_unwanted = lost > kMostEdges || (lost > kSomeEdges && lost * live.distance > kDistanceWorthAReload);
      if (live.is_unwanted) crowded |= registers_for(live.value->type);
    }
    // The registers that this frees are for the loop's body, and not for the next values in line.
    for (LiveValue& live : liveness.live_in) {
      if (live.place == kInMemory && (crowded & registers_for(live.value->type)) != 0) live.is_unwanted = true;
    }
    learned |= crowded != 0;
  }
  return learned;
}

void EdgePlanner::add_moves() {
  ArenaVector<Move> moves(allocation_.graph.arena);
  for (const Block* block : allocation_.order) {
    if (block->predecessors.size() < 2) continue;
    for (size_t edge = 0; edge < block->predecessors.size(); edge++) {
      const Block& predecessor = *block->predecessors[edge];
      look_at_exit_of(predecessor);
      moves.clear();
      for (const LiveValue& live : allocation_.liveness(block).live_in) {
        LiveValue before = at_exit(source_on_edge(live.value, block, edge));
        bool is_phi = is_phi_of(*block, live.value);
        if (is_phi && before.value != live.value) {
          moves.push_back({before.value, live.value, before.place, live.place, before.is_stored});
          continue;
        }
        if (live.place != kInMemory && live.place != before.place) {
          moves.push_back({live.value, live.value, before.place, live.place});
        }
        if (live.is_stored && !before.is_stored) moves.push_back({live.value, live.value, before.place, kInMemory});
      }
      allocation_.step(predecessor.last).moves = allocation_.graph.arena.copy<Move>(moves);
    }
  }
}

}  // namespace minispot::lir
