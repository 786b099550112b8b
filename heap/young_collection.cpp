#include "heap/young_collection.h"

#include <algorithm>
#include <cstring>

#include "heap/root_group.h"

namespace minispot {
namespace {

constexpr uint32_t kForwarded = 1;  // No class lies at this address.
constexpr size_t kCardsAtATime = 4;
constexpr ptrdiff_t kMostOldSlotsAtATime = 4096;

bool is_forwarded(const Object* object) { return object->get<uint32_t>(Object::kClassOffset) == kForwarded; }
Ref forwardee(const Object* object) { return object->get<Ref>(Object::kStatusOffset); }

void forward(Object* object, const Object* copy) {
  object->put(Object::kClassOffset, kForwarded);
  object->put(Object::kStatusOffset, encode(copy));
}

// Most objects are a few words, for which two overlapping moves beat a call.
[[gnu::always_inline]] inline void copy_object(Object* to, const Object* from, size_t size) {
  constexpr size_t kMove = 16;
  const auto move = [&](size_t offset) {
    std::memcpy(to->address_at<char>(offset), from->address_at<char>(offset), kMove);
  };
  // The differences are unsigned, so an object that is smaller than one move takes the last branch.
  if (size - kMove <= kMove) {
    move(0);
    move(size - kMove);
  } else if (size - kMove <= 3 * kMove) {
    move(0);
    move(kMove);
    move(size - 2 * kMove);
    move(size - kMove);
  } else {
    std::memcpy(to->address_at<char>(0), from->address_at<char>(0), size);
  }
}

// What was allocated together tends to survive together, and the walk moves through it in one direction or the other.
[[gnu::always_inline]] inline void prefetch_neighbours(const Object* object) {
  constexpr uintptr_t kAhead = 1024;
  constexpr uintptr_t kBehind = 512;
  __builtin_prefetch(object_at(address_of(object) + kAhead), /*for writing*/ 1);
  __builtin_prefetch(object_at(address_of(object) - kBehind), /*for writing*/ 1);
}

class Scavenger final : public Tracer {
 public:
  Scavenger(Generations& generations, ReferenceProcessor& references, const YoungCollectionPlan& plan, Ref** work)
      : generations_(generations),
        references_(references),
        evacuated_(generations.young_range()),
        old_(generations.old.range()),
        survivor_space_{generations.empty_survivor_space().start(), plan.survivor_capacity},
        tenuring_age_(plan.tenuring_age),
        survivor_top_(survivor_space_.start),
        old_top_(generations.old.top()),
        work_base_(work),
        work_top_(work) {}

  Survival run(RootSet& roots) {
    references_.begin_discovery(ReferenceProcessor::kKeepAllSoftReferences);
    trace_dirty_cards();
    const auto trace = [this](Ref& slot) { keep_alive(slot); };
    roots.visit_strong(trace);
    RootGroup::for_each([&](RootGroup& group) { group.visit(trace); });
    references_.process(*this);
    roots.visit_weak([this](Ref& slot) { update_weak(slot); });
    return finish();
  }

  bool is_alive(Ref ref) const override { return !is_evacuated(ref) || is_forwarded(decode(ref)); }

  void keep_alive(Ref& slot) override {
    if (!is_evacuated(slot)) return;
    *work_top_++ = &slot;
    drain();
  }

 private:
  enum Origin : uint8_t { kFromEden, kFromSurvivorSpace, kOriginCount };

  bool is_evacuated(Ref ref) const { return evacuated_.contains(address_of(ref)); }

  // An instance across two runs of cards is seen twice, and the second cleaning may have undone a new mark.
  void push_old_slot(Ref& slot) {
    if (survivor_space_.contains(address_of(slot))) mark_card(&slot);
    if (!is_evacuated(slot)) return;
    __builtin_prefetch(decode(slot), /*for writing*/ 1);
    *work_top_++ = &slot;
  }

  void update_weak(Ref& slot) const {
    if (is_evacuated(slot)) slot = is_forwarded(decode(slot)) ? forwardee(decode(slot)) : 0;
  }

  // A few cards at a time, so that the work stack stays short and what is pushed is still in the cache.
  void trace_dirty_cards() {
    const uintptr_t top = old_top_;
    uint8_t* const first = card_of(old_.start);
    uint8_t* const end = card_of(align_up(top, kCardSize));
    const auto address_of_card = [&](const uint8_t* card) { return old_.start + (card - first) * kCardSize; };
    for (uint8_t* card = first; card != end;) {
      auto* dirty = static_cast<uint8_t*>(std::memchr(card, kDirtyCard, end - card));
      if (dirty == nullptr) return;
      card = std::find(dirty, std::min(dirty + kCardsAtATime, end), kCleanCard);
      // The card at the top may already have the mark of an object that was promoted onto it.
      std::fill(dirty, std::min(card, card_of(top)), kCleanCard);
      push_slots_between(address_of_card(dirty), std::min(address_of_card(card), top));
      drain();
    }
  }

  // The mark for an instance may be at its header, so all of its fields count.
  void push_slots_between(uintptr_t start, uintptr_t end) {
    for (uintptr_t address = generations_.old_object_starts.covering(start); address < end;) {
      const Object* object = object_at(address);
      address += object->size();
      if (object->shape()->kind != ShapeKind::RefArray) {
        for_each_reference(object, *object->shape(), [this](Ref& slot) {
          push_old_slot(slot);
          if (work_top_ - work_base_ > kMostOldSlotsAtATime) drain();
        });
        continue;
      }
      const std::span<Ref> elements = static_cast<const Array*>(object)->elements<Ref>();
      const Ref* first = std::max(elements.data(), reinterpret_cast<Ref*>(start));
      Ref* slot = std::min(elements.data() + elements.size(), reinterpret_cast<Ref*>(end));
      while (slot > first) push_old_slot(*--slot);
    }
  }

  // The collection's inner loop. It works on local copies, since a store to the heap may alias any member.
  void drain() {
    const Ref first_evacuated = encode(object_at(evacuated_.start));
    const Ref evacuated_count = static_cast<Ref>(evacuated_.size >> kRefShift);
    Ref** const base = work_base_;
    Ref** top = work_top_;
    const auto push_field = [&](Ref & field) __attribute__((always_inline)) {
      if (field - first_evacuated >= evacuated_count) return;  // Unsigned, so also for null and old objects.
      __builtin_prefetch(decode(field), /*for writing*/ 1);
      *top++ = &field;
    };
    while (top != base) {
      Ref* slot = *--top;
      Object* object = decode(*slot);
      if (is_forwarded(object)) {
        update(slot, forwardee(object));
        continue;
      }
      prefetch_neighbours(object);
      const ClassShape& shape = *object->shape();
      if (is_small_instance(shape)) [[likely]] {
        for_each_near_reference(evacuate(slot, object, shape.instance_size), shape, push_field);
        continue;
      }
      Object* copy = evacuate(slot, object, object->size());
      const Ref* referent = shape.kind == ShapeKind::Reference ? references_.discover(copy) : nullptr;
      for_each_reference(copy, shape, [&](Ref& field) {
        if (&field != referent) push_field(field);
      });
    }
    work_top_ = top;
  }

  // An old slot that still refers to a young object is a root of the next collection too.
  void update(Ref* slot, Ref moved) const {
    *slot = moved;
    if (old_.contains(slot) && !old_.contains(address_of(moved))) mark_card(slot);
  }

  [[gnu::always_inline]] Object* evacuate(Ref* slot, Object* object, size_t size) {
    auto status = object->get<uint32_t>(Object::kStatusOffset);
    const uint32_t age = (status >> Status::kAgeShift) & Status::kMaxAge;
    bytes_copied_[age == 0 ? kFromEden : kFromSurvivorSpace] += size;
    Object* copy = nullptr;
    if (age < tenuring_age_ && survivor_top_ + size <= survivor_space_.end()) {
      copy = object_at(std::exchange(survivor_top_, survivor_top_ + size));
      status += 1U << Status::kAgeShift;
    } else {
      generations_.old_object_starts.record(old_top_, size);
      copy = object_at(std::exchange(old_top_, old_top_ + size));
    }
    copy_object(copy, object, size);
    copy->put(Object::kStatusOffset, status);
    forward(object, copy);
    update(slot, encode(copy));
    return copy;
  }

  Survival finish() {
    const Survival survival{.in_eden = generations_.eden.used(),
                            .from_eden = bytes_copied_[kFromEden],
                            .in_survivor_space = generations_.survivors().used(),
                            .from_survivor_space = bytes_copied_[kFromSurvivorSpace]};
    generations_.old.set_top(old_top_);
    generations_.eden.clear();
    generations_.survivors().clear();
    generations_.swap_survivor_spaces();
    generations_.survivors().set_top(survivor_top_);
    return survival;
  }

  Generations& generations_;
  ReferenceProcessor& references_;
  const AddressRange evacuated_;
  const AddressRange old_;
  const AddressRange survivor_space_;
  const uint32_t tenuring_age_;
  uintptr_t survivor_top_;
  uintptr_t old_top_;
  std::array<size_t, kOriginCount> bytes_copied_{};
  Ref** const work_base_;
  Ref** work_top_;
};

}  // namespace

// An entry for each slot of a young object, and for the old slots in hand.
size_t young_work_bytes(const SpaceLimits& limits) {
  const size_t slots = (limits.eden + limits.survivor + kCardsAtATime * kCardSize) / sizeof(Ref);
  return (slots + kMostOldSlotsAtATime + 1) * sizeof(Ref*);
}

Survival collect_young(Generations& generations, ReferenceProcessor& references, RootSet& roots,
                       const YoungCollectionPlan& plan, Ref** work) {
  return Scavenger(generations, references, plan, work).run(roots);
}

}  // namespace minispot
