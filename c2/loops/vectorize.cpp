// Vectorization: puts a loop that makes many trips at once in front of a simple, counted loop over arrays,
// or over raw memory.
//
//     for (; i < n; i++) a[i] += b[i];   =>   for (; i < n - 7; i += 8) a[i..i+7] += b[i..i+7];
//                                             for (; i < n; i++) a[i] += b[i];
//
// Each access must move by one element a trip (vector_accesses.h), and each phi must be affine or a reduction
// (reduction.h); or else the body is several copies of such a one (hand_unrolled.h). A store to an invariant field is
// left to the scalar loop, which then makes at least the last trip.
//
// Needs: no checks left in the loop, and multiplications and divisions by constants reduced.
#include "base/flags.h"
#include "c2/loops/hand_unrolled.h"
#include "c2/loops/loop_copy.h"
#include "c2/loops/loop_facts.h"
#include "c2/loops/reduction.h"
#include "c2/loops/vector_accesses.h"
#include "c2/passes.h"
#include "heap/object.h"
#include "jit/vector_support.h"

namespace minispot::c2 {
namespace {

constexpr size_t kMaxVectorizedSize = 120;
constexpr size_t kMaxBlocks = 14;
constexpr double kLeastTripsToVectorize = 8;
constexpr double kLeastVectorTrips = 2;
constexpr double kLeastVectorsPerLaneToAlign = 2;
// What the scalar loops before and after a vector loop count as making.
constexpr double kScalarTrips = 2;
constexpr int kLeastLanesForSecondLoop = 16;
// Adding in order is no faster than scalar code, so there must be this much else to do.
constexpr size_t kLeastSizeToAddInOrder = 12;

bool fits_in_vector_loop(const Node* node) {
  switch (node->op) {
    case Op::LoadElement:
    case Op::LoadRaw:
    case Op::StoreRaw:
    case Op::StoreElement: return node->memory().type != BasicType::Reference && !node->is_ordered();
    case Op::StoreField: return !node->is_ordered();
    // Its object cannot come from a vector, so it is invariant, and the scalar loop keeps it alive.
    case Op::KeepAlive:
    case Op::Poll:
    case Op::Anchor:
    case Op::If:
    case Op::Goto: return true;
    default: return false;
  }
}

// Its branches only choose between values, so all its accesses are made on every trip.
bool has_simple_body(const Loop& loop, const CountedLoop& counted) {
  if (loop.blocks.size() > kMaxBlocks || !loop.children.empty()) return false;
  return !any_node_in(loop, [&](const Node* node) {
    const Block* block = node->block;
    if (node->has(kReads | kWrites) && !loop.runs_on_every_trip(block)) return true;
    return !fits_in_vector_loop(node) || (block != counted.block && loop.is_left_from(block));
  });
}

// Everything is made aside, and joins the graph only if all of it can be done.
class Vectorizer {
 public:
  Vectorizer(LoopValues& values, const CountedLoop& counted, int vector_bytes)
      : graph_(values.graph),
        loop_(values.loop),
        values_(values),
        counted_(counted),
        lanes_(values, vector_bytes),
        accesses_(values, lanes_) {}

  bool plan() {
    std::vector<Node*> all;
    for (const Block* block : loop_.blocks) {
      for (Node* node : block->nodes()) {
        if (node->has(kReads | kWrites)) all.push_back(node);
      }
    }
    copies_ = count_copies(values_, all);
    for (Node* access : std::span(all).first(all.size() / copies_)) {
      if (!add_access(access)) return false;
    }
    for (Node* phi : loop_.header->phis) {
      if (values_.step_of(phi) == nullptr && (copies_ > 1 || !add_reduction(phi))) return false;
    }
    if (lanes_.count() < copies_) return false;
    if (!accesses_.are_wide_enough() || (accesses_.go_down() && depends_on_lane_order())) return false;
    is_safe_ = accesses_.are_independent();
    const auto finish = [&](Reduction& reduction) { return reduction.finish(graph_, lanes_); };
    return !is_safe_->is_constant(0) && std::ranges::all_of(reductions_, finish);
  }

  // Of the scalar loop, that one of the vector loop makes.
  int trips_at_once() const { return lanes_.count() / copies_; }
  const Node* store_to_align() const { return accesses_.go_down() || copies_ > 1 ? nullptr : accesses_.widest_store(); }
  // Then the scalar loop may still have to make all the trips.
  bool may_be_skipped() const { return !is_safe_->is_constant(); }

  void build(double expected_trips, bool needs_poll) {
    Prologue prologue(graph_, loop_);
    NewLoop vector_loop(graph_, prologue.start(), {});
    Block* header = vector_loop.header().block;
    const std::vector<Node*> scalars = add_phis(header);
    Substitution first_lane(values_, scalars);
    const Node* poll = loop_.poll();
    if (needs_poll && poll != nullptr) first_lane.append_copy(header, poll);

    Node* goes_on = counted_.is_before(graph_, first_lane.of(counted_.counter), vector_limit());
    const auto [body, exit] = vector_loop.repeat_while(goes_on, expected_trips);
    add_body(body, first_lane);
    vector_loop.close({body, {}});
    prologue.enter_loop({exit, scalars});
  }

 private:
  bool add_access(Node* access) {
    if (!access->is(Op::StoreField)) return accesses_.add(access, copies_);
    leaves_last_trip_ = true;
    // At a poll, the interpreter could take over and find the field out of date.
    return loop_.poll() == nullptr && values_.is_invariant(access->in(0));
  }

  bool depends_on_lane_order() const {
    const auto is_ordered = [](const Reduction& reduction) { return is_floating(reduction.scalar->kind()); };
    return lanes_.has_inductions() || std::ranges::any_of(reductions_, is_ordered);
  }

  bool add_reduction(Node* phi) {
    if (phi->kind() == Kind::Vector) return false;  // as "jam" makes them
    if (is_floating(phi->kind()) && values_.size() < kLeastSizeToAddInOrder) return false;
    const std::optional<Reduction> reduction = Reduction::of(values_, lanes_, phi);
    if (reduction) reductions_.push_back(*reduction);
    return reduction.has_value();
  }

  // Returns what stands for each of the scalar loop's phis.
  std::vector<Node*> add_phis(Block* header) {
    std::vector<Node*> scalars;
    auto reduction = reductions_.begin();
    for (Node* scalar : loop_.header->phis) {
      if (Node* step = values_.step_of(scalar)) {
        Node* phi = scalars.emplace_back(graph_.add_phi(header, scalar->type, {scalar->in(Loop::kEntry)}));
        graph_.add_input(phi, graph_.make(Op::Add, {phi, graph_.make(Op::Mul, step, trips_at_once())}));
      } else {
        graph_.place_phi(header, reduction->phi);
        scalars.push_back(reduction++->result);
      }
    }
    lanes_.place_inductions(header, trips_at_once());
    return scalars;
  }

  void add_body(Block* body, Substitution& first_lane) {
    Node* anchor = graph_.anchor_at(body);
    for (const Block* block : loop_.blocks) {
      for (const Node* node : block->nodes()) {
        if (node->is(Op::Anchor)) first_lane.set(node, anchor);
      }
    }
    accesses_.append_to(body, first_lane);
  }

  Node* vector_limit() {
    Node* limit = counted_.limit_for_groups_of(graph_, trips_at_once() + (leaves_last_trip_ ? 1 : 0));
    const int bits = bits_of(limit->kind());
    Node* at_once =
        graph_.integer_constant(limit->kind(), counted_.goes_up ? IntRange::min_of(bits) : IntRange::max_of(bits));
    return graph_.make(Op::Select, {is_safe_, limit, at_once});
  }

  Graph& graph_;
  const Loop& loop_;
  LoopValues& values_;
  const CountedLoop& counted_;
  Lanes lanes_;
  VectorAccesses accesses_;
  std::vector<Reduction> reductions_;  // in the order of their scalar phis
  int copies_ = 1;                     // of the body, if it was unrolled by hand
  Node* is_safe_ = nullptr;
  bool leaves_last_trip_ = false;
};

// How many trips pass before `store` starts at a multiple of `vector_bytes`. All is counted in elements.
Node* trips_to_align(LoopValues& values, const Node* store, int vector_bytes) {
  Graph& graph = values.graph;
  const int element_shift = std::countr_zero<unsigned>(size_of(store->memory().type));
  Node* first = values.affine(store->in(1))->first;
  Node* position = is_raw(store) ? graph.make(Op::UShr, graph.convert(first, Kind::Int), element_shift)
                                 : graph.make(Op::Add, first, Array::kElementsOffset >> element_shift);
  if (!store->in(0)->type.is_null()) {
    Node* reference = graph.make(Op::Reinterpret, {store->in(0)}, BasicType::Int);
    position = graph.make(Op::Add, {position, graph.make(Op::Shl, reference, kRefShift - element_shift)});
  }
  const int lanes = vector_bytes >> element_shift;
  return graph.make(Op::And, graph.make(Op::Neg, {position}), lanes - 1);
}

// Makes scalar trips until `store` is aligned, since a vector that straddles two cache lines is slow to store. The
// array may move later on, which costs only time.
void align(LoopValues& values, const CountedLoop& counted, const Node* store, int vector_bytes) {
  Graph& graph = values.graph;
  Node* trips = trips_to_align(values, store, vector_bytes);
  Node* distance =
      graph.convert(graph.make(Op::Mul, trips, std::abs(*counted.stride->integer())), counted.counter->kind());

  Prologue prologue(graph, values.loop);
  NewLoop leading(graph, prologue.start(), phi_types(values.loop));
  const ArenaVector<Node*>& phis = values.loop.header->phis;
  Node* counter = leading.header().values[std::ranges::find(phis, counted.counter) - phis.begin()];
  Node* goes_on = counted.is_before(graph, counter, counted.limit_within(graph, distance));
  const auto [body, exit] = leading.repeat_while(goes_on, kScalarTrips);
  Trip trip(values, {body, leading.header().values});
  graph.keep_only_successor(trip.copy_of(counted.block), counted.staying_edge);
  if (Node* poll = values.loop.poll()) graph.remove(trip.copy_of(poll));
  leading.close(trip.end());
  prologue.enter_loop({exit, leading.header().values});
}

// Long vectors leave many trips over, so a loop with shorter ones takes most of those.
bool add_vector_loops(LoopValues& values, const CountedLoop& counted) {
  const double trips = expected_trips(values.loop);
  const int narrowest = lir::bytes_in(lir::Type::Vector128);
  for (int bytes = lir::bytes_in(lir::widest_vector()); bytes >= narrowest; bytes /= 2) {
    std::optional<Vectorizer> main(std::in_place, values, counted, bytes);
    if (!main->plan()) return false;
    if (trips < kLeastVectorTrips * main->trips_at_once()) continue;
    const bool is_long = trips >= kLeastVectorsPerLaneToAlign * main->trips_at_once() * main->trips_at_once();
    if (const Node* store = main->store_to_align(); store != nullptr && is_long && bytes > narrowest) {
      align(values, counted, store, bytes);
      // The indices now start from phis, so ruling out overlaps may take too many tests.
      if (!main.emplace(values, counted, bytes).plan()) return true;
    }
    main->build(trips / main->trips_at_once(), true);
    Vectorizer rest(values, counted, narrowest);
    const bool needs_rest =
        bytes > narrowest && main->trips_at_once() >= kLeastLanesForSecondLoop && !main->may_be_skipped();
    if (needs_rest && rest.plan() && !rest.may_be_skipped()) rest.build(1, false);
    counted.expect_trips(values.graph, kScalarTrips);
    if (Node* poll = values.loop.poll(); poll != nullptr && !main->may_be_skipped()) values.graph.remove(poll);
    return true;
  }
  return false;
}

bool vectorize(Graph& graph, const Loop& loop) {
  if (expected_trips(loop) < kLeastTripsToVectorize) return false;
  LoopValues values(graph, loop);
  const std::optional<CountedLoop> counted = CountedLoop::of(values);
  if (!counted || !counted->stride->is_constant() || !has_simple_body(loop, *counted)) return false;
  return values.size() <= kMaxVectorizedSize && add_vector_loops(values, *counted);
}

}  // namespace

bool vectorize_loops(Compilation& compilation) {
  Graph& graph = compilation.graph;
  return flags.UseSuperWord && transform_loops(graph, [&](Loop& loop) { return vectorize(graph, loop); });
}

}  // namespace minispot::c2
