#include "c2/loops/sums_in_lanes.h"

#include "base/flags.h"
#include "jit/vector_support.h"

namespace minispot::c2 {
namespace {

// Everything is made aside, and joins the graph only if all of it can be done.
class SumsInLanes {
 public:
  SumsInLanes(Nest& nest, std::span<Substitution> trips, const JammedBlocks& blocks, int vector_bytes)
      : graph_(nest.outer_values.graph),
        nest_(nest),
        trips_(trips),
        blocks_(blocks),
        lanes_(nest.outer_values, vector_bytes) {}

  bool plan() {
    for (Node* node : nest_.computing()) {
      if (node->has(kReads) && node->kind() != Kind::Ref) add_load(node);
    }
    for (Node* phi : nest_.inner_values.loop.header->phis) {
      if (is_floating(phi->kind())) {
        sums_.push_back({phi, graph_.create(Op::Phi, lanes_.type(), {})});
        lanes_.set_vector(phi, sums_.back().phi);
      } else if (nest_.is_uniform(phi)) {
        add_counter(phi);
      }
    }
    return std::ranges::all_of(sums_, [&](Sum& sum) { return finish(sum); }) && lanes_.count() >= count();
  }

  void build(int group_size, int first_trip) {
    for (const auto& [block, load] : loads_) graph_.append(block, load);
    lanes_.place_inductions(blocks_.outer_header, group_size, first_trip);
    for (Node* counter : counters_) graph_.place_phi(blocks_.inner_header, counter);
    for (const Sum& sum : sums_) {
      for (Node* input : sum.inputs) graph_.add_input(sum.phi, input);
      graph_.place_phi(blocks_.inner_header, sum.phi);
      for (int i = 0; i < count(); i++) trips_[i].set(sum.scalar, sum.results[i]);
    }
  }

 private:
  struct Sum {
    Node* scalar;
    Node* phi;
    std::vector<Node*> inputs = {};
    std::vector<Node*> results = {};  // by trip
  };

  int count() const { return static_cast<int>(trips_.size()); }

  void add_load(Node* load) {
    MemoryAccess access = load->memory();
    if (nest_.is_uniform(load))
      return lanes_.set_vector(load, lanes_.broadcast(trips_[0].of(load), Lanes::lane_for(access.type)));
    if (!load->is(Op::LoadElement) || !nest_.is_uniform(load->in(0)) || nest_.step_across(load->in(1)) != 1) return;
    const PositionScope scope(graph_, load);
    access.lanes = count();
    Node* vector = graph_.create(Op::LoadVector, lanes_.type(), trips_[0].of(load->inputs().first(2)), access);
    loads_.emplace_back(nest_.inner_values.is_invariant(load) ? blocks_.lead : blocks_.body, vector);
    lanes_.set_vector(load, vector);
  }

  void add_counter(Node* scalar) {
    const BasicType lane = basic_type_of(scalar->kind());
    const auto in_all_lanes = [&](Node* value) { return lanes_.broadcast(trips_[0].of(value), lane); };
    Node* phi = counters_.emplace_back(graph_.create(Op::Phi, lanes_.type(), {in_all_lanes(scalar->in(Loop::kEntry))}));
    graph_.add_input(phi, lanes_.apply(Op::Add, lane, {phi, in_all_lanes(nest_.inner_values.step_of(scalar))}));
    lanes_.set_vector(scalar, phi);
  }

  bool finish(Sum& sum) {
    const BasicType lane = basic_type_of(sum.scalar->kind());
    const BasicType integer = integer_as_wide_as(lane);
    for (Node* input : sum.scalar->inputs()) sum.inputs.push_back(lanes_.of(input, lane));
    for (int i = 0; i < count(); i++) {
      Node* bits = lanes_.first_lane(lanes_.rearrange(sum.phi, lane, lanes_.repeated(i, integer)), lane);
      if (bits == nullptr) return false;
      sum.results.push_back(graph_.make(Op::Reinterpret, {graph_.convert(bits, kind_of(integer))}, lane));
    }
    return std::ranges::count(sum.inputs, nullptr) == 0;
  }

  Graph& graph_;
  Nest& nest_;
  std::span<Substitution> trips_;
  const JammedBlocks& blocks_;
  Lanes lanes_;
  std::vector<std::pair<Block*, Node*>> loads_;
  std::vector<Node*> counters_;
  std::vector<Sum> sums_;
};

}  // namespace

void keep_sums_in_lanes(Nest& nest, std::span<Substitution> trips, const JammedBlocks& blocks) {
  if (!flags.UseSuperWord || lir::widest_vector() == lir::Type::Vector128) return;
  const auto build = [&](size_t first, size_t count) {
    return std::ranges::any_of(std::array{lir::Type::Vector128, lir::Type::Vector256}, [&](lir::Type type) {
      SumsInLanes sums(nest, trips.subspan(first, count), blocks, lir::bytes_in(type));
      if (!sums.plan()) return false;
      sums.build(static_cast<int>(trips.size()), static_cast<int>(first));
      return true;
    });
  };
  const size_t half = trips.size() / 2;
  constexpr size_t kFewestLanes = 4;
  if (!build(0, trips.size()) && half >= kFewestLanes && build(0, half)) build(half, half);
}

}  // namespace minispot::c2
