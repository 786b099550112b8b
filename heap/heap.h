// The Java heap: allocation, and the choice and bookkeeping of collections. Stopping the threads is the caller's job.
//
// The three spaces together never reach further than the limit, which is what lets a collection always complete.
// A major collection is one that finds the dead of the old space: a full one, or the end of a concurrent marking.
#pragma once

#include <chrono>
#include <memory>
#include <mutex>

#include "heap/background_work.h"
#include "heap/concurrent_marking.h"
#include "heap/heap_statistics.h"
#include "heap/mutator.h"
#include "heap/references.h"
#include "heap/root_set.h"
#include "heap/sizing.h"

namespace minispot {

enum class Collection : uint8_t {
  Young,
  Mark,       // Just after a young one: begins or helps a concurrent marking, and ends it if there is time.
  MarkToEnd,  // The same, however long that takes.
  Full,
  Explicit,    // Full, and gives free memory back to the system.
  LastResort,  // Full, and clears every soft reference.
};

inline bool is_full(Collection kind) { return kind >= Collection::Full; }

enum class ConcurrentMarkings : uint8_t {
  WhenDue,
  Never,
  Always,
  ByHand,  // When due, but with no thread: see `Heap::step_marking`.
};

struct HeapOptions {
  HeapSizes sizes;
  int64_t soft_milliseconds_per_free_mib = 1000;
  bool verifies_before = false;  // Each collection.
  bool verifies_after = false;
  bool stress = false;      // Hand out no TLABs, so that every allocation is seen, and poison what is freed.
  size_t most_threads = 1;  // In a pause.
  ConcurrentMarkings markings = ConcurrentMarkings::WhenDue;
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
  // For memory from these two or from `collect_and_allocate`, once it has its shape.
  void note_new(const Object* object, size_t size) const;
  // Gives up the rest of the TLAB. Every mutator's must be retired before a collection.
  void retire_tlab(Mutator& mutator);

  // One step of what the marker's thread does.
  void step_marking();

  // These need the world stopped. A `Collector` calls `collect`.
  using Collector = FunctionRef<void(Collection)>;
  // True if it was a major collection.
  bool collect(Collection kind, RootSet& roots);
  bool is_marking() const { return pace_.has_value(); }
  // A young collection, and the marking that is due after it. `large_size` is about to be added to the old space.
  void collect_young_and_mark(size_t large_size, Collector collector);
  // Ends the process if the heap is damaged. `moment` is for the log and the message.
  void verify(RootSet& roots, std::string_view moment);
  void set_free_ratios(FreeRatios ratios) { sizing_.set_free_ratios(ratios); }
  // Collects as hard as it takes. Null means that the heap is exhausted.
  Object* collect_and_allocate(Mutator& mutator, size_t size, Collector collector);

  // `used` includes what TLABs have left.
  HeapUsage usage();
  SpaceUsages space_usages();
  // With the world stopped and the TLABs retired. Dead objects count.
  void for_each_object(FunctionRef<void(Object*)> visit);
  bool is_old(const Object* object) const { return generations_.old.range().contains(object); }
  AddressRange range() const { return generations_.range(); }
  YoungCollectionPlan young_plan() const { return sizing_.young_plan(); }
  CollectionTotals young_totals() const { return young_totals_; }
  CollectionTotals major_totals() const { return major_totals_; }
  // For images. After a full collection all objects lie at the start of the old space.
  AddressRange old_objects() const { return generations_.old.used_range(); }
  std::span<Ref> old_object_starts() const { return generations_.old.starts.entries_for(old_objects().size); }
  // The heap is empty, and the caller fills in both the objects and their starts.
  void adopt_old_objects(size_t bytes) { generations_.old.set_top(generations_.old.start() + bytes); }
  References& references() { return references_; }

 private:
  using Clock = std::chrono::steady_clock;

  Heap(const HeapOptions& options, const Sizing& sizing);

  size_t eden_size() const { return sizing_.eden_size() / (marking_needs_help_ ? 4 : 1); }
  bool is_large(size_t size) const { return size > eden_size() / 2; }
  size_t free_bytes() { return sizing_.limits().heap - generations_.used(); }
  size_t tlab_size_for(const Mutator& mutator) const;
  bool refill_tlab(Mutator& mutator, size_t needed);
  void zero_tlab_to(Tlab& tlab, uintptr_t end) const;
  AddressRange claim_in_eden(Mutator& mutator, size_t needed, size_t wanted);
  Object* allocate_in_old(Mutator& mutator, size_t size, size_t old_capacity);

  bool is_old_space_due(size_t large_size) const {
    return generations_.old.occupied_bytes() + large_size > sizing_.due_size();
  }
  bool prefers_compaction() const;
  Object* allocate_after_collection(Mutator& mutator, size_t size, size_t reserve, bool follows_major);
  int64_t soft_lifetime();
  size_t threads_for_young_collection();
  void run_young_collection(RootSet& roots);
  bool run_marking(Collection kind, RootSet& roots);
  void run_full_collection(Collection kind, RootSet& roots);
  void fit_spaces();

  const HeapOptions options_;
  Sizing sizing_;
  Generations generations_;
  References references_;
  // Reserved from the start, since a collection has no way to fail.
  Reservation<Ref*> young_work_;
  Reservation<Ref> marker_work_;
  WordMap marks_;
  CardSet dirty_cards_;
  WorkerPool workers_;

  ConcurrentMarking marking_;
  std::optional<MarkingPace> pace_;  // While there is a marking.
  bool marking_needs_help_ = false;
  uint32_t futile_collections_ = 0;  // In a row.
  size_t pending_large_size_ = 0;
  Seconds last_young_pause_{};
  size_t old_allowance_;  // Large objects may fill the old space up to this before the next collection.

  std::mutex allocation_mutex_;
  std::atomic<size_t> wasted_in_eden_ = 0;  // The ends of retired TLABs.

  const Clock::time_point start_time_ = Clock::now();
  Clock::time_point last_collection_end_ = start_time_;
  CollectionTotals young_totals_;
  CollectionTotals major_totals_;
  BackgroundWork marker_thread_;  // Last, so that it ends first.
};

}  // namespace minispot
