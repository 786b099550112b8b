#include "heap/full_collection.h"

#include <cstring>
#include <vector>

#include "heap/live_map.h"
#include "heap/root_group.h"

namespace minispot {
namespace {

class Marker final : public Tracer {
 public:
  Marker(Generations& generations, ReferenceProcessor& references, LiveMap& live)
      : heap_(generations.range()),
        references_(references),
        live_(live),
        work_(generations.used() / sizeof(Ref) + 1),
        work_top_(work_.data()) {}

  void run(RootSet& roots, int64_t soft_lifetime) {
    references_.begin_discovery(soft_lifetime);
    RootGroup::for_each([this](RootGroup& group) { begin_group(group); });
    roots.for_each_group_in_use([this](RootGroup& group) { reach(group); });
    roots.visit_strong([this](Ref& slot) { keep_alive(slot); });
    drain();
    reach_groups_with_live_holders();
    references_.process(*this);
    // A finalizer may have revived a loader.
    reach_groups_with_live_holders();
  }

  bool is_alive(Ref ref) const override { return !heap_.contains(address_of(ref)) || live_.is_live(ref); }

  void keep_alive(Ref& slot) override {
    push(slot);
    drain();
  }

 private:
  void push(Ref ref) {
    if (is_alive(ref)) return;
    __builtin_prefetch(decode(ref));
    *work_top_++ = ref;
  }

  void drain() {
    while (work_top_ != work_.data() || !reached_groups_.empty()) {
      if (work_top_ != work_.data()) {
        mark(*--work_top_);
        continue;
      }
      const RootGroup* group = reached_groups_.back();
      reached_groups_.pop_back();
      group->visit([this](Ref& slot) { keep_group_slot_alive(slot); });
    }
  }

  void keep_group_slot_alive(Ref ref) {
    push(ref);
    while (work_top_ != work_.data()) mark(*--work_top_);
  }

  void mark(Ref ref) {
    if (live_.is_live(ref)) return;
    Object* object = decode(ref);
    const ClassShape& shape = *object->shape();
    live_.mark(ref, object->size());
    if (shape.root_group != nullptr) reach(*shape.root_group);
    const Ref* referent = shape.kind == ShapeKind::Reference ? references_.discover(object) : nullptr;
    for_each_reference(object, shape, [&](Ref& field) {
      if (&field != referent) push(field);
    });
  }

  void begin_group(RootGroup& group) {
    group.set_reached(false);
    (group.is_permanent() ? reached_groups_ : unreached_groups_).push_back(&group);
  }

  void reach(RootGroup& group) {
    if (group.is_reached()) return;
    group.set_reached(true);
    reached_groups_.push_back(&group);
  }

  // Ends because each round takes at least one group off the list.
  void reach_groups_with_live_holders() {
    const auto reach_if_held = [this](RootGroup* group) {
      if (is_alive(group->holder())) reach(*group);
      drain();
      return group->is_reached();
    };
    while (std::erase_if(unreached_groups_, reach_if_held) != 0) {
    }
  }

  const AddressRange heap_;
  ReferenceProcessor& references_;
  LiveMap& live_;
  Reservation<Ref> work_;  // Each slot of the heap is pushed at most once, and each root onto an empty stack.
  Ref* work_top_;
  std::vector<RootGroup*> reached_groups_;  // Not yet traced.
  std::vector<RootGroup*> unreached_groups_;
};

class Compactor {
 public:
  Compactor(Generations& generations, LiveMap& live)
      : generations_(generations), heap_(generations.range()), live_(live) {}

  void run(RootSet& roots) {
    uintptr_t new_top = generations_.old.start();
    for (const Space* space : generations_.spaces_in_use()) new_top = live_.plan(space->used_range(), new_top);
    update_roots(roots);
    uintptr_t destination = generations_.old.start();
    for (const Space* space : generations_.spaces_in_use()) destination = slide(space->used_range(), destination);
    ASSERT(destination == new_top);

    const uintptr_t cards_end = align_up(generations_.old.top(), kCardSize);
    std::fill(card_of(generations_.old.start()), card_of(cards_end), kCleanCard);
    for (Space* space : generations_.spaces_in_use()) space->clear();
    generations_.old.set_top(new_top);
  }

 private:
  void update(Ref& slot) const {
    if (heap_.contains(address_of(slot))) slot = live_.new_location(slot);
  }

  void update_or_clear(Ref& slot) const {
    if (heap_.contains(address_of(slot))) slot = live_.is_live(slot) ? live_.new_location(slot) : 0;
  }

  void update_roots(RootSet& roots) const {
    roots.visit_strong([this](Ref& slot) { update(slot); });
    roots.visit_weak([this](Ref& slot) { update_or_clear(slot); });
    RootGroup::for_each([this](RootGroup& group) {
      if (group.is_reached()) {
        group.visit([this](Ref& slot) { update(slot); });
      } else {
        group.visit([](Ref& slot) { slot = 0; });
      }
    });
  }

  uintptr_t slide(AddressRange range, uintptr_t destination) {
    const uintptr_t end = range.end();
    for (uintptr_t address = live_.next_live(range.start, end); address < end;) {
      const Object* object = object_at(address);
      const size_t size = object->size();
      for_each_reference(object, *object->shape(), [this](Ref& slot) { update(slot); });
      if (destination != address) std::memmove(reinterpret_cast<void*>(destination), object, size);
      generations_.old_object_starts.record(destination, size);
      destination += size;
      address = live_.next_live(address + size, end);
    }
    return destination;
  }

  Generations& generations_;
  const AddressRange heap_;
  LiveMap& live_;
};

}  // namespace

void collect_full(Generations& generations, ReferenceProcessor& references, RootSet& roots, int64_t soft_lifetime) {
  LiveMap live(generations.range());
  Marker(generations, references, live).run(roots, soft_lifetime);
  Compactor(generations, live).run(roots);
}

}  // namespace minispot
