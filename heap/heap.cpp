#include "heap/heap.h"

#include <algorithm>

#include "base/log_topics.h"
#include "heap/full_collection.h"
#include "heap/handles.h"
#include "heap/page_toucher.h"
#include "heap/verification.h"
#include "heap/young_collection.h"

namespace minispot {
namespace {

constexpr size_t kLargestTlab = 1 * kMiB;
constexpr size_t kSmallestTlab = 2 * kKiB;
constexpr size_t kKeptWorkEntries = 16 * kKiB;
constexpr int kPoison = 0xab;

// The runtime's roots and the heap's own, but for root groups, which each collector treats in its own way.
class AllRoots final : public RootSet {
 public:
  AllRoots(RootSet& runtime, ReferenceProcessor& references) : runtime_(runtime), references_(references) {}

  void visit_strong(RefVisitor visitor) override {
    runtime_.visit_strong(visitor);
    visit_global_handles(visitor);
    visitor(references_.pending_list());
  }
  void visit_weak(RefVisitor visitor) override {
    runtime_.visit_weak(visitor);
    visit_weak_handles(visitor);
  }
  void for_each_group_in_use(FunctionRef<void(RootGroup&)> action) override { runtime_.for_each_group_in_use(action); }

 private:
  RootSet& runtime_;
  ReferenceProcessor& references_;
};

std::chrono::nanoseconds thread_time() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

void unmap(AddressRange range) { release_memory(reinterpret_cast<void*>(range.start), range.size); }

AddressRange cards_up_to(AddressRange heap) {
  return {kCardTableRange.start, align_up((heap.end() >> kCardShift) + 1, kPageSize)};
}

size_t work_entries_for(const SpaceLimits& limits) {
  return std::max(young_work_bytes(limits), full_work_bytes(limits)) / sizeof(Ref*);
}

void poison(AddressRange range) { std::memset(reinterpret_cast<void*>(range.start), kPoison, range.size); }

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
      work_(work_entries_for(sizing.limits())),
      live_(generations_.range()) {}

Heap::~Heap() {
  stop_touching();
  unmap(generations_.range());
  unmap(cards_up_to(generations_.range()));
}

Object* Heap::try_allocate(Mutator& mutator, size_t size) {
  Tlab& tlab = mutator.tlab;
  // A larger object would waste too much of the present TLAB, or of the next.
  if (size <= tlab.remaining() || (size <= tlab_size_for(mutator) / 4 && refill_tlab(mutator, size))) {
    zero_tlab_to(tlab, std::min(align_up(tlab.top + size, Tlab::kZeroingStep), tlab.limit));
    return tlab.allocate(size);
  }
  if (is_large(size)) return allocate_in_old(mutator, size, sizing_.old_size());
  const AddressRange claimed = claim_in_eden(mutator, size, size);
  if (claimed.size == 0) return nullptr;
  generations_.eden.zero(claimed);
  return object_at(claimed.start);
}

// Grows with what the thread has allocated, so that many idle threads do not use up eden.
size_t Heap::tlab_size_for(const Mutator& mutator) const {
  if (options_.stress) return 0;
  const size_t wanted = std::min({mutator.bytes_taken / 8, sizing_.eden_size() / 64, kLargestTlab});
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

void Heap::zero_tlab_to(Tlab& tlab, uintptr_t end) const {
  if (end <= tlab.end) return;
  generations_.eden.zero({tlab.end, end - tlab.end});
  tlab.end = end;
}

void Heap::retire_tlab(Mutator& mutator) {
  zero_tlab_to(mutator.tlab, mutator.tlab.limit);  // For `for_each_object`.
  wasted_in_eden_ += mutator.tlab.remaining();
  mutator.bytes_taken -= mutator.tlab.remaining();
  mutator.tlab = {};
}

// Not yet zeroed. Empty, at address 0, if there is no room.
AddressRange Heap::claim_in_eden(Mutator& mutator, size_t needed, size_t wanted) {
  const std::lock_guard lock(allocation_mutex_);
  const size_t size = std::min({wanted, free_bytes(), sizing_.eden_size() - generations_.eden.used()});
  if (size < needed) return {};
  mutator.bytes_taken += size;
  return {generations_.eden.allocate(size), size};
}

Object* Heap::allocate_in_old(Mutator& mutator, size_t size, size_t old_capacity) {
  std::unique_lock lock(allocation_mutex_);
  if (size > free_bytes() || generations_.old.used() + size > old_capacity) return nullptr;
  const uintptr_t address = generations_.old.allocate(size);
  lock.unlock();
  generations_.old.zero({address, size});
  generations_.old_object_starts.record(address, size);
  // Stores into a new object come with no barrier.
  mark_cards(object_at(address), size);
  mutator.bytes_taken += size;
  return object_at(address);
}

Object* Heap::collect_and_allocate(Mutator& mutator, size_t size, FunctionRef<void(Collection)> collector) {
  const size_t limit = sizing_.limits().heap;
  const auto old_space_has_room = [&] {
    return generations_.old.used() + (is_large(size) ? size : 0) <= sizing_.old_size();
  };
  if (old_space_has_room()) {
    collector(Collection::Young);
    Object* object = free_bytes() >= size + sizing_.eden_size() / 8 ? try_allocate(mutator, size) : nullptr;
    if (object != nullptr) return object;
  }
  // With less than this left the program would do little but collect, and its handler would have no room to run.
  const size_t reserve = std::min(limit / 128, kMiB);
  for (const Collection kind : {Collection::Full, Collection::LastResort}) {
    collector(kind);
    if (free_bytes() < size + reserve) continue;
    if (!is_large(size)) return try_allocate(mutator, size);
    sizing_.make_room_for_large(size, generations_.old.used());
    return try_allocate_old(mutator, size);
  }
  return nullptr;
}

void Heap::collect(Collection kind, RootSet& roots) {
  AllRoots all_roots(roots, references_);
  if (options_.verifies_before) verify(roots, "Before GC");
  const AddressRange evacuated[] = {generations_.eden.used_range(), generations_.survivors().used_range()};
  if (kind == Collection::Young) {
    run_young_collection(all_roots);
  } else {
    run_full_collection(kind, all_roots);
  }
  if (options_.stress) std::for_each(std::begin(evacuated), std::end(evacuated), poison);

  wasted_in_eden_ = 0;
  generations_.eden.trim_to(sizing_.eden_size());
  for (Space* space : {&generations_.survivors(), &generations_.empty_survivor_space()}) {
    space->trim_to(sizing_.young_plan().survivor_capacity);
  }
  if (kind == Collection::Explicit) generations_.old.trim_to(generations_.old.used() + sizing_.eden_size());
  last_collection_end_ = Clock::now();
  references_.set_soft_clock((last_collection_end_ - start_time_) / std::chrono::milliseconds(1));
  if (options_.verifies_after) verify(roots, "After GC");
}

void Heap::run_young_collection(RootSet& roots) {
  const Clock::time_point start = Clock::now();
  const std::chrono::nanoseconds work_start = thread_time();
  const Survival survival = collect_young(generations_, references_, roots, sizing_.young_plan(), work_.data());
  const bool work_was_deep = work_[kKeptWorkEntries] != nullptr;
  if (work_was_deep) work_.discard_from(kKeptWorkEntries);

  const Clock::time_point end = Clock::now();
  const std::chrono::nanoseconds pause = end - start;
  const std::chrono::nanoseconds interval = end - last_collection_end_;
  young_totals_.count++;
  young_totals_.nanoseconds += pause.count();
  if (options_.stress) return;
  sizing_.after_young_collection({thread_time() - work_start, interval}, survival);
  generations_.eden.expect(sizing_.eden_size());
  // Data that is being built will be promoted again.
  if (sizing_.young_plan().tenuring_age == 0) {
    generations_.old.expect(std::min(generations_.old.used() + sizing_.eden_size(), sizing_.limits().heap));
  }
}

void Heap::run_full_collection(Collection kind, RootSet& roots) {
  const Clock::time_point start = Clock::now();
  const int64_t soft_lifetime = kind == Collection::LastResort ? ReferenceProcessor::kKeepNoSoftReferences
                                                               : static_cast<int64_t>(free_bytes() / kMiB) *
                                                                     options_.soft_milliseconds_per_free_mib;
  const std::chrono::nanoseconds work_start = thread_time();
  const size_t old_before = generations_.old.used();
  collect_full(generations_, references_, roots, soft_lifetime, live_, reinterpret_cast<Ref*>(work_.data()));
  live_.clear();
  work_.discard_from(0);
  const Clock::time_point end = Clock::now();
  sizing_.after_full_collection({thread_time() - work_start, end - last_collection_end_}, old_before,
                                generations_.old.used());
  generations_.old.trim_to(sizing_.old_size());
  if (kind == Collection::Explicit) sizing_.shrink_eden(generations_.old.used());
  full_totals_.count++;
  full_totals_.nanoseconds += std::chrono::nanoseconds(end - start).count();
}

void Heap::verify(RootSet& roots, std::string_view moment) {
  note(LogTopic::HeapChecks, "Verifying {}", moment);
  AllRoots all_roots(roots, references_);
  const std::string fault = find_heap_fault(generations_, all_roots);
  if (!fault.empty()) fatal("the heap is damaged ({}): {}", moment, fault);
}

void Heap::for_each_object(FunctionRef<void(Object*)> visit) {
  for (const Space* space : generations_.spaces_in_use()) {
    for (uintptr_t address = space->start(); address < space->top();) {
      Object* object = object_at(address);
      const bool is_rest_of_tlab = object->shape() == nullptr;
      if (!is_rest_of_tlab) visit(object);
      address += is_rest_of_tlab ? kObjectAlignment : object->size();
    }
  }
}

SpaceUsages Heap::space_usages() {
  const SpaceLimits& limits = sizing_.limits();
  const size_t survivors = generations_.survivors().used();
  const size_t young = std::min(sizing_.eden_size() + survivors, usage().capacity);
  const size_t wasted = wasted_in_eden_;
  return {{{generations_.eden.used() - wasted, sizing_.eden_size(), limits.eden},
           {survivors, survivors, limits.survivor},
           {generations_.old.used(), usage().capacity - young, limits.heap}}};
}

HeapUsage Heap::usage() {
  const size_t limit = sizing_.limits().heap;
  const size_t old = std::max(sizing_.old_size(), generations_.old.used());
  const size_t capacity = std::min(old + generations_.survivors().used() + sizing_.eden_size(), limit);
  const size_t wasted = wasted_in_eden_;
  return {generations_.used() - wasted, capacity, limit};
}

}  // namespace minispot
