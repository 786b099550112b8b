// Decides the fate of the allocations that scalar replacement has left. An object that outlives no frame loses its
// locks, and if it is small it moves to the thread's stack region (runtime/threads/stack_region.h).
//
//     Point p = new Point(x, y); tooBigToInline(p); return p.x;   =>   the same, with no use of the heap
//
// Each allocation has one slot, which a loop uses again on every trip. So the object of the trip before must be dead,
// and whatever holds the object must be in the region too: the heap never points into it.
//
// Needs: to be the last pass that looks at allocations. Reports: every allocation that is left, and elided locks.
#include <algorithm>

#include "base/flags.h"
#include "c2/escape/escape_states.h"
#include "c2/ir/frame_state.h"
#include "c2/ir/object_layout.h"
#include "c2/passes.h"
#include "runtime/classes/class.h"
#include "runtime/threads/stack_region.h"

namespace minispot::c2 {
namespace {

using Sites = EscapeStates::Sites;

constexpr size_t kMaxObjectBytes = 528;
// A longer array of a variable length goes to the heap.
constexpr size_t kMaxVariableBytes = 272;
constexpr size_t kMaxFrameBytes = StackRegion::kMaxFrameWords * kObjectAlignment;

bool has_fixed_size(const Node* allocation) { return allocation->is(Op::New) || allocation->in(1)->is_constant(); }

// The room for it. None if it is too big.
std::optional<size_t> bytes_for(const Node* allocation) {
  const Class& klass = *allocation->type.klass;
  const size_t limit = has_fixed_size(allocation) ? kMaxObjectBytes : kMaxVariableBytes;
  if (!klass.is_array()) return klass.instance_size <= limit ? std::optional(klass.instance_size) : std::nullopt;
  const IntRange& lengths = allocation->in(1)->type.range;
  if (lengths.high < 0 || Array::size_for(std::max<int64_t>(lengths.low, 0), klass.element_shift) > limit)
    return std::nullopt;
  return std::min(Array::size_for(lengths.high, klass.element_shift), limit);
}

bool always_fits(const Node* allocation) {
  if (has_fixed_size(allocation)) return true;
  const int64_t longest = allocation->in(1)->type.range.high;
  return Array::size_for(longest, allocation->type.klass->element_shift) <= kMaxVariableBytes;
}

class Placement {
 public:
  explicit Placement(Compilation& compilation)
      : compilation_(compilation),
        graph_(compilation.graph),
        states_(graph_),
        sites_(states_.sites()),
        obstacles_(sites_.size()) {}

  bool run() {
    if (!sites_.empty()) {
      find_locks();
      choose_objects();
      give_up_objects_held_by_heap();
    }
    report();
    const bool has_elided = elide_locks();
    move_objects();
    return has_elided || on_stack_ != 0;
  }

 private:
  bool is_unshared(size_t site) const { return sites_[site].state != EscapeState::GlobalEscape; }

  // An object's locks are elided all or none, so each must be certain to be on that object.
  void find_locks() {
    for (const Block* block : graph_.blocks()) {
      for (Node* node : block->nodes()) {
        if (node->has(kHasState)) keep_locks_of_choices(node->state());
        if (!node->is_lock_operation()) continue;
        locks_.push_back(node);
        const Sites named = states_.named_by(node->in(0));
        if (!flags.EliminateLocks || !std::has_single_bit(named)) really_locked_ |= named;
      }
    }
    really_locked_ |= EscapeStates::kOtherObject;
    for (size_t i = 0; i < sites_.size(); i++) really_locked_ |= is_unshared(i) ? 0 : Sites{1} << i;
  }

  // A frame state cannot say that the lock on the real side of a Choice is elided.
  void keep_locks_of_choices(const Node* state) {
    for (; state != nullptr; state = FrameState(state).caller()) {
      for (const Node* monitor : FrameState(state).monitors()) {
        if (monitor->is(Op::Choice)) really_locked_ |= states_.named_by(monitor->in(2));
      }
    }
  }

  std::string obstacle_to(size_t site) const {
    const Node* allocation = sites_[site].allocation;
    if (!flags.UseStackAllocation) return "needed by its address";
    if (!bytes_for(allocation))
      return fmt::format("too big for the stack, which takes {} bytes",
                         has_fixed_size(allocation) ? kMaxObjectBytes : kMaxVariableBytes);
    if (includes(really_locked_, site)) {
      const auto may_lock_it = [&](const Node* lock) { return includes(states_.named_by(lock->in(0)), site); };
      if (std::ranges::any_of(locks_, may_lock_it)) return "locked";
    }
    return outlives_its_trip(site) ? "still in use on the next trip of a loop" : "";
  }

  bool outlives_its_trip(size_t site) const {
    for (const Loop* loop = sites_[site].allocation->block->loop; loop != nullptr; loop = loop->parent) {
      Sites older = 0;
      for (const Node* phi : loop->header->phis) older |= states_.named_by(phi);
      for (size_t i = 0; i < sites_.size(); i++) {
        if (!loop->contains(sites_[i].allocation->block)) older |= Sites{1} << i;
      }
      if (includes(states_.closure_of(older), site)) return true;
    }
    return false;
  }

  void choose_objects() {
    size_t bytes = 0;
    for (size_t i = 0; i < sites_.size(); i++) {
      if (!is_unshared(i)) continue;
      obstacles_[i] = obstacle_to(i);
      if (!obstacles_[i].empty()) continue;
      const size_t size = *bytes_for(sites_[i].allocation);
      if (bytes + size > kMaxFrameBytes) {
        obstacles_[i] = fmt::format("too much for one frame, which takes {} bytes", kMaxFrameBytes);
        continue;
      }
      bytes += size;
      on_stack_ |= Sites{1} << i;
    }
  }

  // The heap never points into the region.
  void give_up_objects_held_by_heap() {
    Sites held_by_heap = 0;
    for (size_t i = 0; i < sites_.size(); i++) {
      const bool may_be_in_heap = !includes(on_stack_, i) || !always_fits(sites_[i].allocation);
      if (may_be_in_heap) held_by_heap |= states_.closure_of(sites_[i].contents);
    }
    for (size_t i = 0; i < sites_.size(); i++) {
      if (includes(on_stack_ & held_by_heap, i)) obstacles_[i] = "held by an object in the heap";
    }
    on_stack_ &= ~held_by_heap;
  }

  void report() const {
    for (size_t i = 0; i < sites_.size(); i++) {
      const EscapeStates::Site& site = sites_[i];
      const AllocationFate fate = includes(on_stack_, i) ? AllocationFate::OnStack : AllocationFate::Kept;
      note_remaining_allocation(compilation_, site.allocation, site.state, fate,
                                {.node = site.cause, .text = obstacles_[i]});
    }
    for (const Node* allocation : states_.ignored_allocations()) {
      note_remaining_allocation(compilation_, allocation, EscapeState::GlobalEscape, AllocationFate::Kept,
                                {.text = why_not_analyzed(allocation)});
    }
  }

  static std::string why_not_analyzed(const Node* allocation) {
    const Class* klass = allocation->in(0)->constant_class();
    if (klass == nullptr) return "of a class that is not exactly known";
    return may_leave_heap(*klass) ? fmt::format("not among the {} commonest allocations", EscapeStates::kMaxSites)
                                  : "a thread, a Reference or an object with a finalizer";
  }

  bool has_elided_lock(const Node* object) const {
    const Sites named = object->has(kDebugInfo) ? 0 : states_.named_by(object);
    return named != 0 && (named & really_locked_) == 0;
  }

  bool elide_locks() {
    std::erase_if(locks_, [&](const Node* lock) { return !has_elided_lock(lock->in(0)); });
    if (locks_.empty()) return false;
    for (uint32_t id = 0, limit = graph_.node_limit(); id < limit; id++) {
      Node* state = graph_.node(id);
      if (state->is_dead() || !state->is(Op::FrameState)) continue;
      for (size_t i = FrameState(state).first_monitor(); i < FrameState(state).first_scalar_object(); i++) {
        Node* object = state->in(i);
        if (has_elided_lock(object))
          graph_.set_input(state, i, graph_.make_typed(Op::ElidedLock, object->type, {object}));
      }
    }
    for (Node* lock : locks_) {
      if (lock->is(Op::MonitorEnter)) report_lock(LockEliminated::Why::Unshared, lock->in(0)->type.klass, lock);
      graph_.remove(lock);
    }
    return true;
  }

  void move_objects() {
    std::vector<StackSlot*> slots;
    uint32_t depth = 0;
    for (size_t i = 0; i < sites_.size(); i++) {
      if (!includes(on_stack_, i)) continue;
      Node* old = sites_[i].allocation;
      const auto words = static_cast<uint32_t>(*bytes_for(old) / kObjectAlignment);
      depth += words;
      slots.push_back(graph_.arena().make<StackSlot>(StackSlot{.depth = depth, .size = words, .frame_size = 0}));
      const PositionScope position(graph_, old);
      Node* length = old->is(Op::NewArray) ? old->in(1) : nullptr;
      Node* moved = graph_.create(Op::NewOnStack, old->type, {old->in(0), length, old->state()}, slots.back());
      graph_.replace(old, graph_.insert_before(old, moved));
    }
    for (StackSlot* slot : slots) slot->frame_size = depth;
  }

  Compilation& compilation_;
  Graph& graph_;
  const EscapeStates states_;
  std::span<const EscapeStates::Site> sites_;
  std::vector<std::string> obstacles_;  // for each site that does not escape: why it stays in the heap
  std::vector<Node*> locks_;
  Sites really_locked_ = 0;
  Sites on_stack_ = 0;
};

}  // namespace

bool allocate_on_stack(Compilation& compilation) { return flags.DoEscapeAnalysis && Placement(compilation).run(); }

}  // namespace minispot::c2
