// Unroll-and-jam: lets one inner loop do the work of several trips of the loop around it.
//
//     for (; j < n; j++) {                        for (; j < n - 1; j += 2) {
//       for (s = 0, k = 0; k < m; k++)              for (s = t = 0, k = 0; k < m; k++) {
//         s += f(j, k);                     =>        s += f(j, k); t += f(j + 1, k); }
//       r[j] = s;                                   r[j] = s; r[j + 1] = t;
//     }                                           }   // the old loop does the rest
//
// A floating-point sum keeps its order, so each addition waits for the last. Several sums wait at the same time,
// and may share a vector (sums_in_lanes.h).
//
// The trips of a group compute before any of them stores. Until then nothing has had an effect, so a check that fails
// leaves the whole group to the interpreter. More checks bet that no trip reads an array or an object that one stores
// to.
//
// Needs: loops counted, invariants hoisted, divisions by constants reduced, and the Polls of both loops.
#include <unordered_set>

#include "c2/loops/loop_copy.h"
#include "c2/loops/loop_facts.h"
#include "c2/loops/predicates.h"
#include "c2/loops/sums_in_lanes.h"
#include "c2/passes.h"

namespace minispot::c2 {
namespace {

constexpr int kGroupSize = 4;
// A loop this small mostly waits for its loads, so it gets twice the group, which uses more of each cache line.
constexpr size_t kTinyInnerSize = 16;
constexpr size_t kMaxInnerSize = 30;
constexpr size_t kMaxNestSize = 120;
constexpr double kLeastTrips = 8;  // of each loop

// What a check in the tail proves may have given a phi its type, on which the next trip relies before that check is
// made.
bool narrows_an_integer(const Node* node) {
  const auto is_narrowed = [](const Node* user) { return user->is(Op::Pi) && is_integer(user->kind()); };
  return node->kind() == Kind::Void && std::ranges::any_of(node->uses(), is_narrowed);
}

class Jam {
 public:
  Jam(Nest& nest, int group_size)
      : graph_(nest.outer_values.graph),
        nest_(nest),
        outer_(nest.outer_values),
        inner_(nest.inner_values),
        group_size_(group_size) {}

  bool is_possible() {
    const auto is_known_early = [&](Node* phi) { return outer_.step_of(phi) != nullptr || !is_needed_early(phi); };
    if (!nest_.outer.stride->is_constant() || !std::ranges::all_of(outer_phis(), is_known_early)) return false;
    if (!nest_.is_uniform(nest_.inner.counter) || !nest_.is_uniform(nest_.inner.limit)) return false;
    if (std::ranges::any_of(nest_.tail, narrows_an_integer)) return false;
    return std::ranges::all_of(nest_.computing(), [&](Node* node) {
      const auto may_differ = [&](Node* rival) {
        return outer_.is_invariant(rival) && rival != node->in(0)->unwrapped();
      };
      return std::ranges::all_of(rivals_of(node), may_differ);
    });
  }

  void build() {
    const CountedLoop& counted = nest_.outer;
    const double groups = expected_trips(outer_.loop) / group_size_;
    const double inner_trips = expected_trips(inner_.loop);
    Prologue prologue(graph_, outer_.loop);
    NewLoop jammed(graph_, prologue.start(), phi_types(outer_.loop));
    const Progress& header = jammed.header();
    begin_trips(header.values);
    restart_ = trips_[0].of(outer_.loop.poll()->state());
    add_poll(header.block);
    Node* limit = counted.limit_for_groups_of(graph_, group_size_);
    const auto [lead, exit] =
        jammed.repeat_while(counted.is_before(graph_, trips_[0].of(counted.counter), limit), groups);

    add_computing(nest_.lead, lead, lead);
    Progress progress = {add_inner_loop(header.block, lead, inner_trips), header.values};
    for (Substitution& trip : trips_) add_tail(trip, progress);
    jammed.close(progress);
    prologue.enter_loop({exit, header.values});
    counted.expect_trips(graph_, group_size_ / 2.0);
  }

 private:
  const ArenaVector<Node*>& outer_phis() const { return outer_.loop.header->phis; }

  // Whether more than the tail needs it. Frame states do not count, since only the tail's are copied.
  bool is_needed_early(Node* outer_phi) const {
    const std::vector<Node*> computing = nest_.computing();
    std::unordered_set<const Node*> seen;
    for (std::vector<const Node*> pending = {outer_phi}; !pending.empty();) {
      const Node* value = pending.back();
      pending.pop_back();
      for (const Node* user : value->uses()) {
        if (user->block == inner_.loop.header || std::ranges::count(computing, user) != 0) return true;
        if (!user->has(kFixed | kDebugInfo) && seen.insert(user).second) pending.push_back(user);
      }
    }
    return false;
  }

  // The arrays or objects in which the tail stores what the node may read.
  std::vector<Node*> rivals_of(const Node* node) const {
    std::vector<Node*> rivals;
    for (const Node* store : nest_.tail) {
      if (store->writes().overlaps(node->reads())) rivals.push_back(store->in(0)->unwrapped());
    }
    return rivals;
  }

  // The trips that need a copy of their own. The first one's serves the others.
  std::span<Substitution> owners_of(Node* node) {
    return std::span(trips_).first(nest_.is_uniform(node) ? 1 : group_size_);
  }

  // For that trip, and for the later ones until they get their own.
  void set_from(Substitution& owner, const Node* node, Node* copy) {
    for (Substitution& trip : std::span(&owner, trips_.data() + group_size_)) trip.set(node, copy);
  }

  void begin_trips(std::span<Node* const> values) {
    for (int number = 0; number < group_size_; number++) {
      Substitution& trip = trips_.emplace_back(outer_);
      for (size_t i = 0; i < values.size(); i++) {
        if (Node* step = outer_.step_of(outer_phis()[i])) {
          trip.set(outer_phis()[i], graph_.make(Op::Add, {values[i], graph_.make(Op::Mul, step, number)}));
        } else if (number == 0) {
          trip.set(outer_phis()[i], values[i]);
        }
      }
    }
  }

  void add_poll(Block* block) { graph_.append(block, graph_.copy(outer_.loop.poll(), {restart_})); }

  Node* add_bet(Block* block, Node* condition, bool outcome) {
    return graph_.append(block,
                         graph_.create(Op::Guard, {}, {condition, restart_}, Expectation{TrapReason::Jam, outcome}));
  }

  // A range check of neighbouring elements holds for all trips if it holds for the first and the last.
  bool checks_neighbours(const Node* node) {
    if (!node->is(Op::Guard) || !node->expected() || !node->in(0)->is(Op::Below)) return false;
    Node* length = node->in(0)->in(1);
    return length->type.range.low >= 0 && nest_.is_uniform(length) && nest_.step_across(node->in(0)->in(0)) == 1;
  }

  // All copies of a node come before any of the next, so a shared one stands behind the checks of every trip.
  void add_computing(std::span<Node* const> nodes, Block* block, Block* lead) {
    for (Node* node : nodes) {
      const PositionScope scope(graph_, node);
      if (checks_neighbours(node)) {
        add_bet(block, trips_.front().of(node->in(0)), true);
        set_from(trips_.front(), node, add_bet(block, trips_.back().of(node->in(0)), true));
        continue;
      }
      for (Substitution& trip : owners_of(node)) {
        for (Node* rival : rivals_of(node)) {
          Node* object = node->in(0)->unwrapped();
          if (&trip != trips_.data() && nest_.is_uniform(object)) continue;
          add_bet(inner_.is_invariant(object) ? lead : block, graph_.make(Op::Equal, {trip.of(object), rival}), false);
        }
        set_from(trip, node,
                 node->is(Op::Guard) ? add_bet(block, trip.of(node->in(0)), node->expected())
                                     : trip.append_copy(block, node));
      }
    }
  }

  // Returns its exit.
  Block* add_inner_loop(Block* outer_header, Block* lead, double expected_trips) {
    std::vector<std::pair<const Node*, Substitution*>> origins;  // of each new phi
    Progress entry = {graph_.add_block(), {}};
    std::vector<Type> types;
    for (Node* phi : inner_.loop.header->phis) {
      for (Substitution& trip : owners_of(phi)) {
        origins.emplace_back(phi, &trip);
        entry.values.push_back(trip.of(phi->in(Loop::kEntry)));
        types.push_back(phi->type);
      }
    }
    NewLoop loop(graph_, entry, types);
    const Progress& header = loop.header();
    for (size_t i = 0; i < origins.size(); i++) set_from(*origins[i].second, origins[i].first, header.values[i]);
    add_poll(header.block);
    add_computing(nest_.before_test, header.block, lead);
    Node* goes_on = nest_.inner.is_before(graph_, trips_[0].of(nest_.inner.counter), trips_[0].of(nest_.inner.limit));
    const auto [body, exit] = loop.repeat_while(goes_on, expected_trips);
    add_computing(nest_.after_test, body, lead);
    Progress latch = {body, {}};
    for (const auto& [phi, trip] : origins) latch.values.push_back(trip->of(phi->in(Loop::kBack)));
    keep_sums_in_lanes(nest_, trips_, {outer_header, lead, header.block, body});
    loop.close(latch);
    graph_.end_with_goto(lead, entry.block);
    return exit;
  }

  void add_tail(Substitution& trip, Progress& progress) {
    for (size_t i = 0; i < progress.values.size(); i++) {
      if (outer_.step_of(outer_phis()[i]) == nullptr) trip.set(outer_phis()[i], progress.values[i]);
    }
    for (const Node* node : nest_.tail) trip.set(node, trip.append_copy(progress.block, node));
    progress.values = trip.of(phi_inputs(outer_.loop, Loop::kBack));
  }

  Graph& graph_;
  Nest& nest_;
  LoopValues& outer_;
  LoopValues& inner_;
  const int group_size_;
  std::vector<Substitution> trips_;
  Node* restart_ = nullptr;  // the state at the start of a group
};

bool is_worth_jamming(const Loop& loop) {
  if (loop.children.size() != 1 || !loop.children[0]->children.empty()) return false;
  const Loop& inner = *loop.children[0];
  return std::min(expected_trips(loop), expected_trips(inner)) >= kLeastTrips &&
         std::ranges::any_of(inner.header->phis, [](const Node* phi) { return is_floating(phi->kind()); });
}

bool jam(Compilation& compilation, const Loop& loop) {
  std::optional<Nest> nest = is_worth_jamming(loop) ? Nest::of(compilation.graph, loop) : std::nullopt;
  if (!nest || nest->inner_values.size() > kMaxInnerSize) return false;
  const size_t size = nest->outer_values.size();
  if (size > kMaxNestSize || !Predicates(compilation.graph, loop).may_bet(TrapReason::Jam)) return false;
  const bool is_doubled = nest->inner_values.size() <= kTinyInnerSize &&
                          has_room_to_copy(compilation, size * 2 * kGroupSize) &&
                          expected_trips(loop) >= kGroupSize * kLeastTrips;
  const int group_size = is_doubled ? 2 * kGroupSize : kGroupSize;
  Jam jam(*nest, group_size);
  if (!jam.is_possible() || !has_room_to_copy(compilation, size * group_size)) return false;
  jam.build();
  return true;
}

}  // namespace

bool jam_loops(Compilation& compilation) {
  return transform_loops(compilation.graph, [&](Loop& loop) { return jam(compilation, loop); });
}

}  // namespace minispot::c2
