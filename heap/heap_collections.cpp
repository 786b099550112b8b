// The Heap's choice among its collections, and what it does around each.
#include "base/log_topics.h"
#include "heap/full_collection.h"
#include "heap/handles.h"
#include "heap/heap.h"
#include "heap/verification.h"
#include "heap/young_collection.h"

namespace minispot {
namespace {

constexpr size_t kKeptWorkEntries = 16 * kKiB;
// A full collection is futile if it is long, far longer than the program ran before it, and leaves only this part free.
constexpr size_t kFutileFraction = 50;
constexpr Seconds kShortestFutilePause = std::chrono::milliseconds(100);
constexpr uint32_t kMostFutileCollections = 5;
constexpr int kPoison = 0xab;

// The runtime's roots and the heap's own, but for root groups, which each collector treats in its own way.
class AllRoots final : public RootSet {
 public:
  AllRoots(RootSet& runtime, References& references) : runtime_(runtime), references_(references) {}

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
  References& references_;
};

std::chrono::nanoseconds thread_time() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

class PauseTimer {
 public:
  Seconds work() const { return thread_time() - work_start_; }
  void add_to(CollectionTotals& totals) const {
    totals.nanoseconds += std::chrono::nanoseconds(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::chrono::nanoseconds work_start_ = thread_time();
};

void poison(AddressRange range) { std::memset(reinterpret_cast<void*>(range.start), kPoison, range.size); }

}  // namespace

bool Heap::prefers_compaction() const {
  if (is_marking() || options_.markings == ConcurrentMarkings::Always) return false;
  const OldSpace& old = generations_.old;
  // What is left of a peak keeps the top high, and so keeps room from eden.
  const bool is_small_and_sparse =
      sizing_.is_quick_to_compact(old.occupied_bytes() / 4) && old.used() > 3 * old.occupied_bytes();
  return options_.markings == ConcurrentMarkings::Never || sizing_.is_quick_to_compact(old.used()) ||
         is_small_and_sparse;
}

void Heap::collect_young_and_mark(size_t large_size, Collector collector) {
  pending_large_size_ = large_size;
  collector(Collection::Young);
  const bool is_due = options_.markings == ConcurrentMarkings::Always || is_old_space_due(large_size);
  if (is_marking() ? marking_needs_help_ : is_due && !prefers_compaction()) collector(Collection::Mark);
  pending_large_size_ = 0;
}

// With less than `reserve` left the program would do little but collect.
Object* Heap::allocate_after_collection(Mutator& mutator, size_t size, size_t reserve, bool follows_major) {
  if (!is_large(size)) return free_bytes() >= size + reserve ? try_allocate(mutator, size) : nullptr;
  const size_t live_bytes = generations_.old.occupied_bytes();
  const bool needs_top = generations_.old.find_room(size).start == generations_.old.top();
  if (free_bytes() < (needs_top ? size : 0) + reserve) return nullptr;
  Object* object = try_allocate_old(mutator, size);
  if (follows_major) sizing_.make_room_for_large(size, live_bytes);
  fit_spaces();
  return object;
}

Object* Heap::collect_and_allocate(Mutator& mutator, size_t size, Collector collector) {
  const uint64_t majors = major_totals_.count;
  const auto allocate = [&](size_t reserve) {
    return allocate_after_collection(mutator, size, reserve, major_totals_.count != majors);
  };
  const size_t large_size = is_large(size) ? size : 0;
  if (!is_old_space_due(large_size) || !prefers_compaction()) {
    collect_young_and_mark(large_size, collector);
    if (Object* object = allocate(sizing_.eden_size() / 8)) return object;
    // Only a gap can help a large object, and only a lower top any other, so then a compaction is the better bet.
    if (is_marking() && large_size != 0) {
      collector(Collection::MarkToEnd);
      if (Object* object = allocate(sizing_.eden_size() / 8)) return object;
    }
  }
  for (const Collection kind : {Collection::Full, Collection::LastResort}) {
    collector(kind);
    // A handler of OutOfMemoryError needs room to run, and a program that only collects is better off with the error.
    const size_t limit = sizing_.limits().heap;
    const size_t reserve =
        futile_collections_ > kMostFutileCollections ? limit / kFutileFraction : std::min(limit / 128, kMiB);
    if (Object* object = allocate(reserve)) return object;
  }
  return nullptr;
}

bool Heap::collect(Collection kind, RootSet& roots) {
  const std::lock_guard held(marker_thread_);
  AllRoots all_roots(roots, references_);
  if (options_.verifies_before) verify(roots, "Before GC");
  const AddressRange young[] = {generations_.eden.used_range(), generations_.survivors().used_range()};
  bool is_major = kind != Collection::Young;
  if (kind == Collection::Mark || kind == Collection::MarkToEnd) {
    is_major = run_marking(kind, all_roots);
  } else {
    is_major ? run_full_collection(kind, all_roots) : run_young_collection(all_roots);
    if (options_.stress) std::ranges::for_each(young, poison);
  }
  wasted_in_eden_ = 0;
  fit_spaces();
  last_collection_end_ = Clock::now();
  references_.set_soft_clock((last_collection_end_ - start_time_) / std::chrono::milliseconds(1));
  if (options_.verifies_after) verify(roots, "After GC");
  return is_major;
}

void Heap::fit_spaces() {
  OldSpace& old = generations_.old;
  sizing_.fit_eden_beside(old.used());
  generations_.eden.trim_to(sizing_.eden_memory());
  generations_.survivors().trim_to(sizing_.survivor_memory());
  generations_.empty_survivor_space().trim_to(sizing_.survivor_memory());
  old.trim_to(sizing_.old_memory());
  // A marking is paced in pauses, so large objects must bring those about too.
  old_allowance_ = is_marking() ? old.occupied_bytes() + sizing_.eden_size() : sizing_.due_size();
}

size_t Heap::threads_for_young_collection() {
  constexpr size_t kUnusedByThread = 128 * kKiB;
  const size_t threads = options_.markings == ConcurrentMarkings::Always
                             ? options_.most_threads
                             : std::min(sizing_.threads_worth_waking(), options_.most_threads);
  const size_t most_unused = generations_.eden.used() + generations_.survivors().used() + threads * kUnusedByThread;
  return most_unused <= free_bytes() ? threads : 1;
}

void Heap::run_young_collection(RootSet& roots) {
  const PauseTimer timer;
  OldSpace& old = generations_.old;
  const bool is_marker_catching_up = marking_.is_catching_up();
  dirty_cards_.take_dirty_cards(old.used());
  marking_.note_stores(dirty_cards_);
  YoungCollectionPlan plan = sizing_.young_plan();
  plan.threads = threads_for_young_collection();
  const Survival survival =
      collect_young(generations_, references_, roots, dirty_cards_, plan, young_work_.data(), workers_);
  const bool work_was_deep = young_work_[kKeptWorkEntries] != nullptr;
  if (work_was_deep) young_work_.discard_from(kKeptWorkEntries);
  if (pace_) {
    marking_needs_help_ =
        is_marker_catching_up || pace_->is_behind(old.occupied_bytes() + pending_large_size_, marking_.marked_bytes());
  }

  young_totals_.count++;
  timer.add_to(young_totals_);
  last_young_pause_ = timer.work();
  if (options_.stress) return;
  sizing_.after_young_collection({last_young_pause_, Clock::now() - last_collection_end_}, survival);
  generations_.eden.expect(sizing_.eden_size());
  // Data that is being built will be promoted again.
  if (sizing_.young_plan().tenuring_age == 0)
    old.expect(std::min(old.used() + sizing_.eden_size(), sizing_.old_memory()));
}

int64_t Heap::soft_lifetime() {
  const size_t free = sizing_.limits().heap - generations_.occupied_bytes();
  return static_cast<int64_t>(free / kMiB) * options_.soft_milliseconds_per_free_mib;
}

bool Heap::run_marking(Collection kind, RootSet& roots) {
  const PauseTimer timer;
  OldSpace& old = generations_.old;
  const AddressRange range_before = old.used_range();
  const size_t size_before = old.occupied_bytes();
  const bool begins = !is_marking();
  if (begins) {
    marking_.begin(soft_lifetime());
    pace_ = sizing_.marking_pace(size_before + pending_large_size_);
  }
  Seconds budget = pace_->next_budget(size_before + pending_large_size_, sizing_.pause_goal(), last_young_pause_);
  // A small heap would be marked in this one pause, and that stresses nothing.
  if (begins && options_.markings != ConcurrentMarkings::WhenDue) budget = {};
  const bool has_ended = marking_.try_to_finish(roots, kind == Collection::MarkToEnd ? kForever : budget);
  if (has_ended) {
    sizing_.note_growth_in_marking(pace_->growth(size_before));
    sizing_.after_major_collection({timer.work(), Clock::now() - last_collection_end_}, size_before,
                                   old.occupied_bytes());
    pace_.reset();
    marking_needs_help_ = false;
    if (options_.stress) {
      old.for_each_gap(old.start(), kObjectAlignment, &poison);
      poison({old.top(), range_before.end() - old.top()});
    }
    // The next marking will need its runway too.
    old.trim_with_gaps_to(sizing_.old_size() + sizing_.old_size() / 2);
    major_totals_.count++;
  }
  timer.add_to(major_totals_);
  return has_ended;
}

void Heap::step_marking() {
  const std::lock_guard held(marker_thread_);
  if (marking_.has_work()) marking_.step();
}

void Heap::run_full_collection(Collection kind, RootSet& roots) {
  const PauseTimer timer;
  OldSpace& old = generations_.old;
  const size_t size_before = old.occupied_bytes();
  // It came too late, if it was not the program that wanted this collection.
  if (pace_ && kind != Collection::Explicit) sizing_.note_growth_in_marking(pace_->growth(size_before));
  marking_.abandon();
  pace_.reset();
  marking_needs_help_ = false;
  const int64_t lifetime = kind == Collection::LastResort ? ReferenceProcessor::kKeepNoSoftReferences : soft_lifetime();
  collect_full(generations_, references_, roots, lifetime, marks_, marker_work_.data());
  marks_.discard();
  marker_work_.discard_from(0);
  const PauseTimes times{timer.work(), Clock::now() - last_collection_end_};
  const bool is_futile = times.pause > std::max(kShortestFutilePause, times.interval * 0.8) &&
                         free_bytes() < sizing_.limits().heap / kFutileFraction;
  futile_collections_ = is_futile && kind != Collection::Explicit ? futile_collections_ + 1 : 0;
  sizing_.after_major_collection(times, size_before, old.used());
  old.trim_to(sizing_.old_size());
  if (kind == Collection::Explicit) {
    sizing_.shrink_eden(old.used());
    old.trim_to(old.used() + sizing_.eden_size());
  }
  major_totals_.count++;
  timer.add_to(major_totals_);
}

void Heap::verify(RootSet& roots, std::string_view moment) {
  note(LogTopic::HeapChecks, "Verifying {}", moment);
  AllRoots all_roots(roots, references_);
  const std::string fault = find_heap_fault(generations_, all_roots);
  if (!fault.empty()) fatal("the heap is damaged ({}): {}", moment, fault);
}

}  // namespace minispot
