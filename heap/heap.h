// The Java heap: allocation, and the choice and bookkeeping of collections. Stopping the threads is the caller's job.
//
// The three spaces together never hold more than the limit, which is what lets a collection always complete.
#pragma once

#include <chrono>
#include <memory>
#include <mutex>

#include "heap/generations.h"
#include "heap/heap_statistics.h"
#include "heap/live_map.h"
#include "heap/mutator.h"
#include "heap/references.h"
#include "heap/root_set.h"
#include "heap/sizing.h"

namespace minispot {

enum class Collection : uint8_t {
  Young,
  Full,
  Explicit,    // Full, and gives free memory back to the system.
  LastResort,  // Full, and clears every soft reference.
};

struct HeapOptions {
  HeapSizes sizes;
  int64_t soft_milliseconds_per_free_mib = 1000;
  bool verifies_before = false;  // Each collection.
  bool verifies_after = false;
  bool stress = false;  // Hand out no TLABs, so that every allocation is seen, and poison the young spaces once empty.
};

class Heap {
 public:
  // The addresses above these are for objects that live on threads' stacks.
  static constexpr AddressRange kCollectedRange{kHeapRange.start, kHeapRange.size - 512 * kMiB};

  // Null if the spaces do not fit into kCollectedRange, or the system refuses them. There is one heap at a time.
  static std::unique_ptr<Heap> create(const HeapOptions& options);
  ~Heap();

  // For when the TLAB has no room: zeroed memory, or null if a collection must come first. Thread-safe.
  Object* try_allocate(Mutator& mutator, size_t size);
  // For a thread that must not collect: uses whatever the limit leaves.
  Object* try_allocate_old(Mutator& mutator, size_t size) {
    return allocate_in_old(mutator, size, sizing_.limits().heap);
  }
  // Gives up the rest of the TLAB. Every mutator's must be retired before a collection.
  void retire_tlab(Mutator& mutator);

  // These need the world stopped.
  void collect(Collection kind, RootSet& roots);
  // Ends the process if the heap is damaged. `moment` is for the log and the message.
  void verify(RootSet& roots, std::string_view moment);
  void set_free_ratios(FreeRatios ratios) { sizing_.set_free_ratios(ratios); }
  // Collects as hard as it takes. Null means that the heap is exhausted. `collector` calls `collect`.
  Object* collect_and_allocate(Mutator& mutator, size_t size, FunctionRef<void(Collection)> collector);

  // `used` includes what TLABs have left.
  HeapUsage usage();
  SpaceUsages space_usages();
  // With the world stopped and the TLABs retired. Dead objects count.
  void for_each_object(FunctionRef<void(Object*)> visit);
  bool is_old(const Object* object) const { return generations_.old.range().contains(object); }
  AddressRange range() const { return generations_.range(); }
  YoungCollectionPlan young_plan() const { return sizing_.young_plan(); }
  CollectionTotals young_totals() const { return young_totals_; }
  CollectionTotals full_totals() const { return full_totals_; }
  // For images. After a full collection all objects lie at the start of the old space.
  AddressRange old_objects() const { return generations_.old.used_range(); }
  std::span<Ref> old_object_starts() const { return generations_.old_object_starts.entries_for(old_objects().size); }
  // The heap is empty, and the caller fills in both the objects and their starts.
  void adopt_old_objects(size_t bytes) { generations_.old.set_top(generations_.old.start() + bytes); }
  ReferenceProcessor& references() { return references_; }

 private:
  using Clock = std::chrono::steady_clock;

  Heap(const HeapOptions& options, const Sizing& sizing);

  bool is_large(size_t size) const { return size > sizing_.eden_size() / 2; }
  size_t free_bytes() { return sizing_.limits().heap - generations_.used(); }
  size_t tlab_size_for(const Mutator& mutator) const;
  bool refill_tlab(Mutator& mutator, size_t needed);
  void zero_tlab_to(Tlab& tlab, uintptr_t end) const;
  AddressRange claim_in_eden(Mutator& mutator, size_t needed, size_t wanted);
  Object* allocate_in_old(Mutator& mutator, size_t size, size_t old_capacity);
  void run_young_collection(RootSet& roots);
  void run_full_collection(Collection kind, RootSet& roots);

  const HeapOptions options_;
  Sizing sizing_;
  Generations generations_;
  ReferenceProcessor references_;
  // Reserved from the start, since a collection has no way to fail.
  Reservation<Ref*> work_;
  LiveMap live_;

  std::mutex allocation_mutex_;
  std::atomic<size_t> wasted_in_eden_ = 0;  // The ends of retired TLABs.

  const Clock::time_point start_time_ = Clock::now();
  Clock::time_point last_collection_end_ = start_time_;
  CollectionTotals young_totals_;
  CollectionTotals full_totals_;
};

}  // namespace minispot
