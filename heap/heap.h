// The Java heap: allocation, and the choice and bookkeeping of collections. Stopping the threads is the caller's job.
//
// The three spaces together never reach further than the limit, which is what lets a collection always complete.
// A major collection is one that finds the dead of the old space: a full one, or the end of a concurrent marking.
#pragma once

#include <chrono>
#include <memory>
#include <mutex>

#include "heap/background_work.h"
#include "heap/card_cleaner.h"
#include "heap/concurrent_marking.h"
#include "heap/evacuation.h"
#include "heap/fragmentation.h"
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
  Evacuate,   // Just after a young one: begins an evacuation, or empties some of its chunks.
  Full,
  Explicit,    // Full, and gives free memory back to the system.
  LastResort,  // Full, and clears every soft reference.
};

inline bool is_full(Collection kind) { return kind >= Collection::Full; }

enum class ConcurrentMarkings : uint8_t {
  WhenDue,
  Never,
  Always,  // And an evacuation after each.
  ByHand,  // When due, but with no thread: see `Heap::step_in_background`.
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
  // Zeroing a huge object would hold up pauses, so that is left to the caller: see `Mutator::unzeroed_bytes`.
  Object* try_allocate(Mutator& mutator, size_t size);
  // For a thread that must not collect: uses whatever the limit leaves.
  Object* try_allocate_old(Mutator& mutator, size_t size) {
    return allocate_in_old(mutator, size, sizing_.limits().heap);
  }
  // For memory from these two or from `collect_and_allocate`, once it has its shape.
  void note_new(const Object* object, size_t size);
  // Gives up the rest of the TLAB. Every mutator's must be retired before a collection.
  void retire_tlab(Mutator& mutator);

  // For tests: one step of what the collector's thread does beside the program.
  void step_in_background();
  void sweep_cards_soon() { cleaner_.begin_sweep(); }

  // These need the world stopped. A `Collector` calls `collect`.
  using Collector = FunctionRef<void(Collection)>;
  // True if it was a major collection.
  bool collect(Collection kind, RootSet& roots);
  bool is_marking() const { return marking_.is_active(); }
  bool is_evacuating() const { return evacuation_.is_active(); }
  // A young collection, and the work on the old space that is due after it. `large_size` is about to be added there.
  void collect_young_and_old(size_t large_size, Collector collector);
  // For when something else than the heap wants a major collection. If it is not quick, a marking begins.
  void collect_old_soon(Collector collector);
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
  CollectionTotals full_totals() const { return full_totals_; }
  // It counts the markings that have ended, and the time of all pauses to mark or evacuate.
  CollectionTotals concurrent_totals() const { return concurrent_totals_; }
  CollectionTotals major_totals() const { return full_totals_ + concurrent_totals_; }
  size_t threads_of_last_young_collection() const { return young_threads_; }
  // For images. After a full collection all objects lie at the start of the old space.
  AddressRange old_objects() const { return generations_.old.used_range(); }
  std::span<Ref> old_object_starts() const { return generations_.old.starts.entries_for(old_objects().size); }
  // The heap is empty, and the caller fills in both the objects and their starts.
  void adopt_old_objects(size_t bytes) { generations_.old.set_top(generations_.old.start() + bytes); }
  References& references() { return references_; }

 private:
  using Clock = std::chrono::steady_clock;

  Heap(const HeapOptions& options, const Sizing& sizing);

  size_t eden_size() const { return sizing_.eden_size() / eden_cut_; }
  // The marking or the evacuation wants a part of each pause.
  bool old_space_needs_help() const { return eden_cut_ > 1; }
  size_t eden_cut_for_help(bool was_marker_idle);
  bool is_large(size_t size) const { return size > eden_size() / 2; }
  size_t free_bytes() { return sizing_.limits().heap - generations_.used(); }
  size_t tlab_size_for(const Mutator& mutator) const;
  bool refill_tlab(Mutator& mutator, size_t needed);
  AddressRange claim_in_eden(Mutator& mutator, size_t needed, size_t wanted);
  Object* allocate_in_old(Mutator& mutator, size_t size, size_t old_capacity);

  bool has_background_work() const;
  void do_background_work();
  void note_stores(const CardSet& cards);

  size_t due_size() const { return sizing_.due_size(fragmentation_.useless_bytes()); }
  bool is_old_space_due(size_t large_size) const { return generations_.old.occupied_bytes() + large_size > due_size(); }
  OldFill old_fill() const {
    return {generations_.old.occupied_bytes() + pending_large_size_, generations_.old.used()};
  }
  bool prefers_compaction() const;
  bool is_stressed_by_markings() const { return options_.markings == ConcurrentMarkings::Always; }
  std::optional<Collection> due_for_old_space() const;
  Object* allocate_after_collection(Mutator& mutator, size_t size, size_t reserve, bool follows_major);
  int64_t soft_lifetime();
  size_t threads_for_young_collection();
  void run_young_collection(RootSet& roots);
  bool run_marking(Collection kind, RootSet& roots);
  void run_evacuation(RootSet& roots);
  void run_full_collection(Collection kind, RootSet& roots);
  void fit_spaces();
  void verify_held(RootSet& all_roots, std::string_view moment);

  const HeapOptions options_;
  Sizing sizing_;
  Generations generations_;
  References references_;
  Reservation<Ref> marker_work_;
  WordMap marks_;
  WorkerPool workers_;
  CardCleaner cleaner_;
  YoungCollector young_collector_;
  ConcurrentMarking marking_;
  Evacuation evacuation_;
  Fragmentation fragmentation_;

  size_t eden_cut_ = 1;
  size_t young_threads_ = 1;
  uint32_t futile_collections_ = 0;  // In a row.
  size_t pending_large_size_ = 0;
  Seconds last_young_pause_{};
  size_t old_allowance_;  // Large objects may fill the old space up to this before the next collection.

  std::mutex allocation_mutex_;
  std::atomic<size_t> wasted_in_eden_ = 0;  // The ends of retired TLABs.

  const Clock::time_point start_time_ = Clock::now();
  Clock::time_point last_collection_end_ = start_time_;
  CollectionTotals young_totals_;
  CollectionTotals full_totals_;
  CollectionTotals concurrent_totals_;
  BackgroundWork background_;
};

}  // namespace minispot
