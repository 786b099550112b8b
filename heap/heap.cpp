#include "heap/heap.h"

#include <algorithm>
#include <cstring>

#include "heap/element_copy.h"
#include "heap/page_toucher.h"
#include "heap/young_collection.h"

namespace minispot {
namespace {

constexpr size_t kLargestTlab = 1 * kMiB;
constexpr size_t kSmallestTlab = 2 * kKiB;

void unmap(AddressRange range) { release_memory(reinterpret_cast<void*>(range.start), range.size); }

AddressRange cards_up_to(AddressRange heap) {
  return {kCardTableRange.start, align_up((heap.end() >> kCardShift) + 1, kPageSize)};
}

void zero(uintptr_t start, size_t bytes) {
  if (bytes != 0) std::memset(reinterpret_cast<void*>(start), 0, bytes);
}

Object* zero_new(Mutator& mutator, const Space& space, AddressRange allocated) {
  const size_t stale_bytes = space.stale_bytes_of(allocated);
  const bool is_huge = stale_bytes > kLongestUnstoppableBytes;
  zero(allocated.start, is_huge ? Array::kElementsOffset : stale_bytes);
  if (is_huge) mutator.unzeroed_bytes = stale_bytes;
  return object_at(allocated.start);
}

}  // namespace

std::unique_ptr<Heap> Heap::create(const HeapOptions& options) {
  if (options.sizes.limit > kCollectedRange.size) return nullptr;
  const Sizing sizing(options.sizes);
  const AddressRange range = Generations::range_for(sizing.limits());
  if (range.size > kCollectedRange.size || !map_fixed(range)) return nullptr;
  if (map_fixed(cards_up_to(range))) {
    try {
      return std::unique_ptr<Heap>(new Heap(options, sizing));
    } catch (const std::bad_alloc&) {
      unmap(cards_up_to(range));
    }
  }
  unmap(range);
  return nullptr;
}

Heap::Heap(const HeapOptions& options, const Sizing& sizing)
    : options_(options),
      sizing_(sizing),
      generations_(sizing.limits()),
      marker_work_(Marker::work_entries(sizing.limits().heap)),
      marks_(generations_.range()),
      cleaner_(generations_),
      young_collector_(generations_, references_, workers_, sizing.limits()),
      marking_(generations_, references_, marks_, marker_work_),
      evacuation_(generations_),
      old_allowance_(sizing.due_size(0)),
      background_(
          "Marker", [this] { return options_.markings != ConcurrentMarkings::ByHand && has_background_work(); },
          [this] { do_background_work(); }) {}

Heap::~Heap() {
  background_.end();
  stop_touching();
  unmap(generations_.range());
  unmap(cards_up_to(generations_.range()));
}

Object* Heap::try_allocate(Mutator& mutator, size_t size) {
  Tlab& tlab = mutator.tlab;
  // A larger object would waste too much of the present TLAB, or of the next.
  const size_t padded = size + most_padding_for(size);
  const size_t needed = padded + Tlab::kOvershoot;
  if (needed <= tlab.remaining() || (size <= tlab_size_for(mutator) / 4 && refill_tlab(mutator, needed))) {
    tlab.end = tlab.limit - Tlab::kOvershoot;
    return tlab.allocate(size);
  }
  if (is_large(size)) return allocate_in_old(mutator, size, old_allowance_);
  const AddressRange claimed = claim_in_eden(mutator, padded, padded);
  if (claimed.size == 0) return nullptr;
  const uintptr_t start = place_from(claimed.start, size);
  zero(claimed.start, start - claimed.start);
  zero(start + size, claimed.end() - (start + size));
  return zero_new(mutator, generations_.eden, {start, size});
}

// Grows with what the thread has allocated, so that many idle threads do not use up eden.
size_t Heap::tlab_size_for(const Mutator& mutator) const {
  if (options_.stress) return 0;
  const size_t wanted = std::min({mutator.bytes_taken / 8, eden_size() / 64, kLargestTlab});
  return align_down(std::max(wanted, kSmallestTlab), kObjectAlignment);
}

bool Heap::refill_tlab(Mutator& mutator, size_t needed) {
  const AddressRange claimed = claim_in_eden(mutator, needed, tlab_size_for(mutator));
  if (claimed.size == 0) return false;
  if (claimed.start != mutator.tlab.limit) {
    retire_tlab(mutator);
    mutator.tlab.top = mutator.tlab.end = claimed.start;
  }
  mutator.tlab.limit = claimed.end();
  return true;
}

void Heap::retire_tlab(Mutator& mutator) {
  const AddressRange rest = {mutator.tlab.top, mutator.tlab.remaining()};
  zero(rest.start, generations_.eden.stale_bytes_of(rest));  // For `for_each_object`.
  wasted_in_eden_ += rest.size;
  mutator.bytes_taken -= rest.size;
  mutator.tlab = {};
}

// Not yet zeroed. Empty, at address 0, if there is no room.
AddressRange Heap::claim_in_eden(Mutator& mutator, size_t needed, size_t wanted) {
  const std::lock_guard lock(allocation_mutex_);
  const size_t size = std::min({wanted, free_bytes(), eden_size() - generations_.eden.used()});
  if (size < needed) return {};
  mutator.bytes_taken += size;
  if (cleaner_.note_eden_used(generations_.eden.used() + size)) background_.wake();
  return {generations_.eden.allocate(size), size};
}

Object* Heap::allocate_in_old(Mutator& mutator, size_t size, size_t old_capacity) {
  std::unique_lock lock(allocation_mutex_);
  OldSpace& old = generations_.old;
  if (old.occupied_bytes() + size > old_capacity) return nullptr;
  const uintptr_t address = old.find_room(size).start;
  if (address == old.top() && size > free_bytes()) return nullptr;
  old.occupy({address, size});
  lock.unlock();
  old.starts.record(address, size);
  mutator.bytes_taken += size;
  return zero_new(mutator, old, {address, size});
}

void Heap::note_new(const Object* object, size_t size) {
  if (is_old(object) && object->shape()->kind != ShapeKind::PrimitiveArray)
    cleaner_.note_new({address_of(object), size});
}

void Heap::for_each_object(FunctionRef<void(Object*)> visit) {
  const OldSpace& old = generations_.old;
  const OccupiedWords occupied = old.occupied_words();
  for (uintptr_t address = old.start(); (address = occupied.next_set(address, old.top())) != old.top();) {
    visit(object_at(address));
    address += object_at(address)->size();
  }
  generations_.survivors().for_each_object(visit);
  generations_.eden.for_each_object(visit);
}

SpaceUsages Heap::space_usages() {
  const SpaceLimits& limits = sizing_.limits();
  const size_t survivors = generations_.survivors().used();
  const size_t young = std::min(sizing_.eden_size() + survivors, usage().capacity);
  const size_t wasted = wasted_in_eden_;
  return {{{generations_.eden.used() - wasted, sizing_.eden_size(), limits.eden},
           {survivors, survivors, limits.survivor},
           {generations_.old.occupied_bytes(), usage().capacity - young, limits.heap}}};
}

HeapUsage Heap::usage() {
  const size_t limit = sizing_.limits().heap;
  const size_t old = std::max(sizing_.old_size(), generations_.old.used());
  const size_t capacity = std::min(old + generations_.survivors().used() + sizing_.eden_size(), limit);
  const size_t wasted = wasted_in_eden_;
  return {generations_.occupied_bytes() - wasted, capacity, limit};
}

}  // namespace minispot
