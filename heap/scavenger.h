// One thread's part in a young collection.
//
// Copying is depth first, from a stack of slots, so that a parent and its children end up side by side.
#pragma once

#include <array>
#include <cstring>

#include "heap/card_scan.h"
#include "heap/copy_rooms.h"
#include "heap/forwarding.h"
#include "heap/references.h"
#include "heap/shared_slots.h"
#include "heap/young_collection.h"

namespace minispot {

// What the threads have in common.
struct Scavenge {
  CopyRooms& rooms;
  SharedSlots slots;
  OldSpace& old;
  const OccupiedWords occupied;
  const AddressRange evacuated;
  const uint32_t tenuring_age;
  CardSet& cards;
  ReferenceProcessor& references;
  Survival survival{};
  SpinLock lock{};  // For the last three.
};

template <bool kHasCompany>
class Scavenger {
 public:
  explicit Scavenger(Scavenge& shared)
      : shared_(shared),
        starts_(shared.old.starts),
        evacuated_(shared.evacuated),
        old_(shared.old.range()),
        tenuring_age_(shared.tenuring_age) {}

  // For a slot that refers to a young object. With company, some of what that reaches may be left in the shared slots.
  void trace_root(Ref& slot) {
    work_top_ = evacuate(&slot, slot, work_top_);
    drain();
  }

  // Drains often, so that what is pushed is still in the cache. What is promoted meanwhile may be seen here too, and so
  // two threads may update the same slot, to the same value.
  void trace_cards() {
    CardScan scan(starts_, evacuated_);
    const auto trace = [this](const Object* /*owner*/, Ref& slot) {
      work_top_ = push(slot, work_top_);
      if (work_top_ - work_.data() >= kOldSlotsAtATime) drain();
    };
    CardScan::Batch batch;
    for (std::span<const uintptr_t> cards; !(cards = take_cards(batch)).empty();)
      scan.visit_slots(scan.find_suspects(cards), shared_.occupied, trace);
    drain();
  }

  // Until all threads have run out of work, or if they have done so before, until this one has.
  void trace_shared_slots() {
    while (const size_t taken = shared_.slots.wait_and_take(std::span(work_).first(kHalfFull))) {
      work_top_ += taken;
      drain();
    }
  }

  void finish() {
    shared_.rooms.close(survivor_room_, old_room_);
    const std::lock_guard lock(shared_.lock);
    shared_.survival.from_eden += bytes_copied_[kFromEden];
    shared_.survival.from_survivor_space += bytes_copied_[kFromSurvivorSpace];
  }

 private:
  enum Origin : uint8_t { kFromEden, kFromSurvivorSpace, kOriginCount };

  static constexpr ptrdiff_t kOldSlotsAtATime = 32;
  static constexpr ptrdiff_t kHalfFull = 512;
  static constexpr ptrdiff_t kFull = 2 * kHalfFull;  // There is room for a small instance's slots beyond.
  static constexpr ptrdiff_t kFewestShared = 4;
  static constexpr uint32_t kObjectsBetweenOffers = 32;

  // Most objects are a few words, for which two overlapping moves beat a call.
  [[gnu::always_inline]] static void copy_object(Object* to, const Object* from, size_t size) {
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
  [[gnu::always_inline]] static void prefetch_neighbours(const Object* object) {
    constexpr uintptr_t kAhead = 1024;
    constexpr uintptr_t kBehind = 512;
    __builtin_prefetch(object_at(address_of(object) + kAhead), /*for writing*/ 1);
    __builtin_prefetch(object_at(address_of(object) - kBehind), /*for writing*/ 1);
  }

  // After a jump nothing around is in the cache, and the parts of an object were mostly allocated just before it. A
  // collection that is too small for company finds eden in the cache.
  [[gnu::always_inline]] void prefetch_parts_if_far(const Object* object) {
    constexpr uintptr_t kNear = 512;
    constexpr uintptr_t kAhead = 128;
    constexpr uintptr_t kBehind = 1024;
    const uintptr_t address = address_of(object);
    if (address - std::exchange(last_copied_, address) + kNear <= 2 * kNear) return;
    for (uintptr_t back = kCacheLine; back < kBehind; back += kCacheLine)
      __builtin_prefetch(object_at(address - back), /*for writing*/ 1);
    for (uintptr_t on = kCacheLine; on <= kAhead; on += kCacheLine)
      __builtin_prefetch(object_at(address + on), /*for writing*/ 1);
  }

  std::span<const uintptr_t> take_cards(CardScan::Batch& batch) {
    const std::lock_guard lock(shared_.lock);
    const std::span<const uintptr_t> cards = shared_.cards.take(batch);
    shared_.survival.cards_scanned += cards.size();
    return cards;
  }

  // These pass the top of the stack along, since a store to the heap may alias any member.
  [[gnu::always_inline]] Ref** push(Ref& slot, Ref** top) const {
    if (slot - first_evacuated_ >= evacuated_count_) return top;  // Unsigned, so also for null and old objects.
    __builtin_prefetch(decode(slot), /*for writing*/ 1);
    *top = &slot;
    return top + 1;
  }

  [[gnu::noinline]] Ref** share_older_half(Ref** top) {
    Ref** const middle = work_.data() + (top - work_.data()) / 2;
    shared_.slots.give({work_.data(), middle});
    return std::copy(middle, top, work_.data());
  }

  // The collection's inner loop.
  void drain() {
    Ref** const base = work_.data();
    Ref** top = work_top_;
    for (uint32_t count = 1;; count++) {
      if (top == base) {
        if (!kHasCompany) top += shared_.slots.take(std::span(work_).first(kHalfFull));
        if (top == base) break;
      }
      Ref* slot = *--top;
      const Ref ref = std::atomic_ref(*slot).load(std::memory_order_relaxed);
      if (kHasCompany && ref - first_evacuated_ >= evacuated_count_) continue;
      top = evacuate(slot, ref, top);
      const bool offers = kHasCompany && count % kObjectsBetweenOffers == 0 && top - base >= kFewestShared;
      if (top - base > kFull || (offers && shared_.slots.is_wanted())) [[unlikely]]
        top = share_older_half(top);
    }
    work_top_ = top;
  }

  // Updates the slot, and if the object is new to the collection, pushes its slots.
  [[gnu::always_inline]] Ref** evacuate(Ref* slot, Ref ref, Ref** top) {
    Object* object = decode(ref);
    const Forwarding header = Forwarding::of(object);
    if (header.is_forwarded() || (kHasCompany && !header.try_to_claim(object))) {
      update(slot, kHasCompany ? Forwarding::await(object) : header.forwardee());
      return top;
    }
    prefetch_neighbours(object);
    if (kHasCompany) prefetch_parts_if_far(object);
    const ClassShape& shape = header.shape();
    if (!is_small_instance(shape)) [[unlikely]] {
      Object* copy = move(slot, object, header, object->size_as(shape));
      return shape.kind != ShapeKind::PrimitiveArray ? push_slots_of(copy, top) : top;
    }
    const Object* copy = move(slot, object, header, shape.instance_size);
    for_each_near_reference(
        copy, shape, [&](Ref & field) __attribute__((always_inline)) { top = push(field, top); });
    return top;
  }

  Ref** push_slots_of(Object* copy, Ref** top) {
    const Ref* referent = nullptr;
    if (copy->shape()->kind == ShapeKind::Reference) {
      const std::lock_guard lock(shared_.lock);
      referent = shared_.references.discover(copy);
    }
    for_each_reference(copy, *copy->shape(), [&](Ref& field) {
      if (&field != referent) top = push(field, top);
      if (top - work_.data() > kFull) [[unlikely]]
        top = share_older_half(top);
    });
    return top;
  }

  // An old slot that still refers to a young object is a root of the next collection too.
  void update(Ref* slot, Ref moved) const {
    *slot = moved;
    if (old_.contains(slot) && !old_.contains(address_of(moved))) mark_card(slot);
  }

  [[gnu::always_inline]] Object* move(Ref* slot, Object* object, Forwarding header, size_t size) {
    const uint32_t age = (header.status() >> Status::kAgeShift) & Status::kMaxAge;
    const bool stays_young = age < tenuring_age_ &&
                             (size <= survivor_room_.left() || shared_.rooms.next_survivor_room(survivor_room_, size));
    if (!stays_young && size > old_room_.left()) [[unlikely]]
      shared_.rooms.next_old_room(old_room_, size);
    Room& room = stays_young ? survivor_room_ : old_room_;
    Object* copy = object_at(room.top);
    if (kHasCompany) __builtin_prefetch(object_at(room.top + size + 512), /*for writing*/ 1);
    copy_object(copy, object, size);
    constexpr uint64_t kOneOlder = uint64_t{1} << (32 + Status::kAgeShift);
    copy->put(0, header.header + (stays_young ? kOneOlder : 0));
    Forwarding::to(copy).store_in(object);
    if (!stays_young) starts_.record(address_of(copy), size);
    room.top = address_of(copy) + size;
    bytes_copied_[age == 0 ? kFromEden : kFromSurvivorSpace] += size;
    update(slot, encode(copy));
    return copy;
  }

  Scavenge& shared_;
  ObjectStarts& starts_;
  const AddressRange evacuated_;
  const Ref first_evacuated_ = word_at(evacuated_.start);
  const Ref evacuated_count_ = static_cast<Ref>(evacuated_.size >> kRefShift);
  const AddressRange old_;
  const uint32_t tenuring_age_;
  uintptr_t last_copied_ = 0;
  Room survivor_room_;
  Room old_room_;
  std::array<size_t, kOriginCount> bytes_copied_{};
  std::array<Ref*, kFull + ClassShape::kNearBytes / sizeof(Ref)> work_;
  Ref** work_top_ = work_.data();
};

}  // namespace minispot
