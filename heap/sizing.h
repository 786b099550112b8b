// How large the generations are, and when the old one is due to be collected.
//
// Eden starts small, so that a short program touches little memory and a program whose objects die young stays in the
// processor's cache. It doubles when collections take a noticeable share of the time, and those that a larger eden
// might have saved have cost as much as touching the new memory will. It halves when they take next to none.
// Objects age in the survivor space only while many of them die there.
// Two things hold eden down: the memory that the old space leaves, and the goal for a pause. While little is alive, the
// goal gives way, since a pause cannot be long then, and a larger eden may save nearly all copying.
// The old space is due when it has doubled since it was last collected, or sooner if a marking needs room to run.
#pragma once

#include <cstdint>
#include <optional>

#include "heap/generations.h"
#include "heap/marking_pace.h"
#include "heap/young_collection.h"

namespace minispot {

inline constexpr uint32_t kLongTenuringAge = 4;

// Bounds on the percentage of the old space that is free after it is collected.
struct FreeRatios {
  int64_t min = 0;
  int64_t max = 100;
};

// -Xmx, -Xms and -Xmn. For the last two, 0 leaves the choice to the collector.
struct HeapSizes {
  size_t limit = 0;
  size_t initial = 0;
  size_t young = 0;
  size_t mappable = SIZE_MAX;  // What the system allows for all spaces and tables. Eden gives way to fit.
  FreeRatios free_ratios{};
  Seconds pause_goal = std::chrono::milliseconds(10);
};

// The largest heap that fits into `mappable`, with a small eden.
size_t largest_limit_within(size_t mappable);

struct PauseTimes {
  Seconds pause;     // On the processor: a busy machine is no reason to grow.
  Seconds interval;  // Since the end of the previous collection, this pause included.
};

class Sizing {
 public:
  explicit Sizing(const HeapSizes& sizes);

  const SpaceLimits& limits() const { return limits_; }
  Seconds pause_goal() const { return pause_goal_; }
  size_t eden_size() const { return std::min(eden_memory(), eden_for_goal_); }
  // The pages that each space may keep. Eden's size changes too often for its pages to follow.
  size_t eden_memory() const { return std::min(wanted_eden_, room_for_eden_); }
  size_t survivor_memory() const { return survivor_size_for(eden_memory()); }
  size_t old_memory() const { return limits_.heap - std::min(eden_memory() + 2 * survivor_memory(), limits_.heap); }
  // What the old space is meant to hold, and how much of that makes a collection due.
  size_t old_size() const { return old_size_; }
  size_t due_size(size_t useless_gap_bytes) const;
  // It keeps the pages for this much, since the next marking will need its runway too.
  size_t kept_old_size() const { return old_size_ + old_size_ / 2; }
  bool is_quick_to_compact(size_t old_bytes) const;
  // For a marking that begins when the old space holds this much.
  MarkingPace marking_pace(OldFill fill) const;
  YoungCollectionPlan young_plan() const;
  size_t threads_worth_waking() const { return threads_worth_waking_; }

  void after_young_collection(PauseTimes times, const Survival& survival);
  void after_major_collection(PauseTimes times, size_t old_bytes_before, size_t live_bytes);
  // By how much the old space grew while it was marked.
  void note_growth_in_marking(size_t bytes) { growth_in_marking_ = bytes; }
  // After any collection: the old space reaches this far.
  void fit_eden_beside(size_t old_extent);
  // An object too large for eden has brought about a major collection, which `live_bytes` survived.
  void make_room_for_large(size_t size, size_t live_bytes);
  // For a program that says it has finished with some memory.
  void shrink_eden(size_t live_bytes);
  // They count from the next major collection.
  void set_free_ratios(FreeRatios ratios) { free_ratios_ = ratios; }

 private:
  size_t survivor_size_for(size_t eden_size) const { return std::min(eden_size / 2, limits_.survivor); }
  size_t most_for_old_space() const;
  void resize_eden(size_t size);
  void review_goal(Seconds pause, const Survival& survival);
  void review_eden(PauseTimes times);
  void review_tenuring(const Survival& survival);
  void size_old_space();

  SpaceLimits limits_;
  size_t initial_size_;
  FreeRatios free_ratios_;
  size_t smallest_eden_;
  Seconds pause_goal_;
  bool is_eden_fixed_;
  size_t wanted_eden_;
  size_t room_for_eden_;
  size_t eden_for_goal_;
  size_t old_size_ = 0;
  size_t due_size_ = 0;
  std::optional<size_t> live_bytes_;  // After the last major collection.
  size_t old_extent_ = 0;
  size_t growth_in_marking_ = 0;
  uint32_t tenuring_age_;
  size_t threads_worth_waking_ = 1;

  PauseTimes recent_{};           // Since eden was last resized.
  double avoidable_seconds_ = 0;  // Of pauses that a larger eden would have saved.
  double doubtful_seconds_ = 0;   // Of pauses for data that lived on, and that the next major collection may find dead.
};

}  // namespace minispot
