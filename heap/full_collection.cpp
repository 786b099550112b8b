#include "heap/full_collection.h"

#include <array>
#include <cstring>
#include <vector>

#include "heap/root_group.h"

namespace minispot {
namespace {

// What is moved at once is still in the cache from its update.
constexpr size_t kLongestRun = 16 * kKiB;

class Marker final : public Tracer {
 public:
  Marker(Generations& generations, ReferenceProcessor& references, LiveMap& live, Ref* work)
      : heap_(generations.range()), references_(references), live_(live), work_base_(work), work_top_(work) {}

  void run(RootSet& roots, int64_t soft_lifetime) {
    references_.begin_discovery(soft_lifetime);
    RootGroup::for_each([this](RootGroup& group) { begin_group(group); });
    roots.for_each_group_in_use([this](RootGroup& group) { reach(group); });
    roots.visit_strong([this](Ref& slot) { keep_alive(slot); });
    drain();
    trace_held_groups();
    references_.process(*this);
  }

  bool is_alive(Ref ref) const override { return !heap_.contains(address_of(ref)) || live_.is_live(ref); }

  void keep_alive(Ref& slot) override {
    push(slot);
    drain();
  }

  // Ends because each round takes at least one group off the list.
  void trace_held_groups() override {
    const auto reach_if_held = [this](RootGroup* group) {
      if (is_alive(group->holder())) reach(*group);
      drain();
      return group->is_reached();
    };
    while (std::erase_if(unreached_groups_, reach_if_held) != 0) {
    }
  }

 private:
  void push(Ref ref) {
    if (heap_.contains(address_of(ref))) *work_top_++ = ref;
  }

  void drain() {
    mark_all_pushed();
    while (!reached_groups_.empty()) {
      const RootGroup* group = reached_groups_.back();
      reached_groups_.pop_back();
      group->visit([this](Ref& slot) { push(slot); });
      mark_all_pushed();
    }
  }

  // The inner loop. Between the stack and its turn, a reference waits in a short queue while its object and its bits
  // are fetched, so that cache misses overlap. After Cher, Hosking and Vijaykumar, ASPLOS 2004.
  void mark_all_pushed() {
    constexpr size_t kQueueLength = 16;
    std::array<Ref, kQueueLength> queue;
    const AddressRange heap = heap_;
    Ref* const base = work_base_;
    Ref* top = work_top_;
    const auto push_field = [&](Ref & field) __attribute__((always_inline)) {
      if (heap.contains(address_of(field))) *top++ = field;
    };
    for (size_t first = 0, end = 0; top != base || first != end;) {
      while (top != base && end - first < kQueueLength) {
        const Ref next = queue[end++ % kQueueLength] = *--top;
        __builtin_prefetch(decode(next));
        live_.prefetch(next);
      }
      const Ref ref = queue[first++ % kQueueLength];
      if (!live_.is_live(ref)) mark(ref, push_field);
    }
    work_top_ = top;
  }

  template <typename Push>
  [[gnu::always_inline]] void mark(Ref ref, Push push_field) {
    Object* object = decode(ref);
    const ClassShape& shape = *object->shape();
    if (shape.root_group != nullptr && !shape.root_group->is_reached()) reach(*shape.root_group);
    if (is_small_instance(shape)) [[likely]] {
      live_.mark(ref, shape.instance_size);
      return for_each_near_reference(object, shape, push_field);
    }
    live_.mark(ref, object->size());
    const Ref* referent = shape.kind == ShapeKind::Reference ? references_.discover(object) : nullptr;
    for_each_reference(object, shape, [&](Ref& field) {
      if (&field != referent) push_field(field);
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

  const AddressRange heap_;
  ReferenceProcessor& references_;
  LiveMap& live_;
  Ref* const work_base_;
  Ref* work_top_;
  std::vector<RootGroup*> reached_groups_;  // Not yet traced.
  std::vector<RootGroup*> unreached_groups_;
};

class Compactor {
 public:
  Compactor(Generations& generations, LiveMap& live)
      : generations_(generations), heap_(generations.range()), moving_(heap_), live_(live) {
    moving_.start = std::min(live.first_gap(generations.old.used_range()), generations.old.top());
    moving_.size = heap_.end() - moving_.start;
  }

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
    if (moving_.contains(address_of(slot))) slot = live_.new_location(slot);
  }

  void update_or_clear(Ref& slot) const {
    if (moving_.contains(address_of(slot))) slot = live_.is_live(slot) ? live_.new_location(slot) : 0;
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

  // Moves each run of adjacent live objects in one piece, once their references are updated.
  uintptr_t slide(AddressRange range, uintptr_t destination) {
    const uintptr_t end = range.end();
    for (uintptr_t start = live_.next_live(range.start, end); start < end;) {
      const bool moves = destination != start;
      uintptr_t address = start;
      do {
        const size_t size = update_fields(object_at(address));
        if (moves) generations_.old_object_starts.record(destination + (address - start), size);
        address += size;
      } while (address < end && address - start < kLongestRun && live_.is_live(encode(object_at(address))));
      if (moves) std::memmove(object_at(destination)->address_at<char>(0), object_at(start), address - start);
      destination += address - start;
      start = live_.next_live(address, end);
    }
    return destination;
  }

  // Returns the object's size.
  [[gnu::always_inline]] size_t update_fields(const Object* object) const {
    const ClassShape& shape = *object->shape();
    const auto update_field = [this](Ref & slot) __attribute__((always_inline)) { update(slot); };
    if (is_small_instance(shape)) [[likely]] {
      for_each_near_reference(object, shape, update_field);
      return shape.instance_size;
    }
    for_each_reference(object, shape, update_field);
    return object->size();
  }

  Generations& generations_;
  const AddressRange heap_;
  AddressRange moving_;  // What lies before the first gap stays, and references to it are not written.
  LiveMap& live_;
};

}  // namespace

// Each slot of the heap or of a group is pushed at most once, other roots one at a time.
size_t full_work_bytes(const SpaceLimits& limits) { return limits.heap + kRootSlotRange.size; }

void collect_full(Generations& generations, ReferenceProcessor& references, RootSet& roots, int64_t soft_lifetime,
                  LiveMap& live, Ref* work) {
  Marker(generations, references, live, work).run(roots, soft_lifetime);
  Compactor(generations, live).run(roots);
}

}  // namespace minispot
