#include "c2/loops/vector_accesses.h"

#include <algorithm>

namespace minispot::c2 {
namespace {

constexpr int kLeastAccessBytes = 4;  // that the back end can load or store as a vector
constexpr size_t kMaxOverlapTests = 6;

// How far its index moves from one element to the next.
int64_t unit_of(const Node* access) { return is_raw(access) ? size_of(access->memory().type) : 1; }

}  // namespace

bool VectorAccesses::add(Node* scalar, int elements) {
  const std::optional<Affine> index = values_.affine(scalar->in(1));
  if (!index || !values_.is_invariant(scalar->in(0))) return false;
  const std::optional<int64_t> step = index->step->integer();
  if (!step) return false;
  if (*step != 0) {
    const int direction = *step > 0 ? 1 : -1;
    if (*step != direction * elements * unit_of(scalar) || (elements > 1 && direction < 0) || direction == -direction_)
      return false;
    direction_ = direction;
  }
  accesses_.push_back({scalar, make_access(scalar, *index), *index});
  return accesses_.back().made != nullptr;
}

Node* VectorAccesses::make_access(Node* scalar, const Affine& index) {
  Node* array = scalar->in(0);
  const BasicType lane = Lanes::lane_for(scalar->memory().type);
  const bool stays_put = index.step->is_constant(0);
  if (scalar->has(kWrites)) {
    Node* stored = stays_put ? nullptr : lanes_.of(scalar->inputs().back(), lane);
    return stored != nullptr ? graph_.create(Op::StoreVector, {}, {array, nullptr, stored}, scalar->payload) : nullptr;
  }
  std::vector<Node*> only_the_array(scalar->input_count());
  only_the_array[0] = array;
  Node* load = stays_put ? graph_.copy(scalar, only_the_array)
                         : graph_.create(Op::LoadVector, lanes_.type(), {array, nullptr}, scalar->payload);
  lanes_.set_vector(scalar, stays_put ? lanes_.broadcast(load, lane) : load);
  return load;
}

bool VectorAccesses::are_wide_enough() const {
  return std::ranges::all_of(accesses_, [&](const Access& access) {
    return lanes_.count() * size_of(access.scalar->memory().type) >= kLeastAccessBytes;
  });
}

Node* VectorAccesses::are_independent() {
  std::vector<Node*> overlaps;
  Node* any = graph_.int_constant(0);
  for (size_t later = 0; later < accesses_.size(); later++) {
    for (size_t earlier = 0; earlier < later; earlier++) {
      Node* overlap = overlap_of(accesses_[earlier], accesses_[later]);
      if (overlap->is_constant(0) || std::ranges::count(overlaps, overlap) != 0) continue;
      if (overlap->is_constant(1) || overlaps.size() == kMaxOverlapTests) return graph_.int_constant(0);
      any = graph_.make(Op::Or, {any, overlaps.emplace_back(overlap)});
    }
  }
  return graph_.make(Op::Equal, any, 0);
}

// 1 if the arrays are the same, and the later access is ahead by less than a vector. Otherwise 0.
Node* VectorAccesses::overlap_of(const Access& earlier, const Access& later) {
  const bool may_conflict = earlier.scalar->writes().overlaps(later.scalar->memory().location) ||
                            later.scalar->writes().overlaps(earlier.scalar->memory().location);
  if (!may_conflict) return graph_.int_constant(0);
  Node* is_same_array = graph_.make(Op::Equal, {earlier.scalar->in(0), later.scalar->in(0)});
  const bool move_alike =
      is_raw(earlier.scalar) == is_raw(later.scalar) && unit_of(earlier.scalar) == unit_of(later.scalar);
  if (earlier.stays_put() || later.stays_put() || !move_alike) return is_same_array;
  Node* lead = graph_.make(Op::Mul, graph_.make(Op::Sub, {later.index.first, earlier.index.first}), direction_);
  Node* gap = graph_.make(Op::Add, lead, -1);
  Node* is_near = graph_.make(Op::Below, gap, lanes_.count() * unit_of(later.scalar) - 1);
  return graph_.make(Op::And, {is_near, is_same_array});
}

const Node* VectorAccesses::widest_store() const {
  const auto found = std::ranges::find_if(accesses_, [&](const Access& access) {
    return access.scalar->has(kWrites) && lanes_.fills_vector(access.scalar->memory().type);
  });
  return found != accesses_.end() ? found->scalar : nullptr;
}

void VectorAccesses::append_to(Block* body, Substitution& first_trip) const {
  for (const Access& access : accesses_) {
    Node* index = first_trip.of(access.scalar->in(1));
    if (!access.stays_put()) {
      std::get<MemoryAccess>(access.made->payload).lanes = lanes_.count();
      if (go_down()) index = graph_.make(Op::Sub, index, (lanes_.count() - 1) * unit_of(access.scalar));
    }
    graph_.set_input(access.made, 1, index);
    access.made->position = access.scalar->position;
    graph_.append(body, access.made);
  }
}

}  // namespace minispot::c2
