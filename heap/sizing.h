// How large the generations are, and when a full collection is due.
//
// Eden starts small, so that a short program touches little memory and a program whose objects die young stays in the
// processor's cache. It doubles when collections take a noticeable share of the time, and those that a larger eden
// might have saved have cost as much as touching the new memory will. It halves when they take next to none.
// Objects age in the survivor space only while many of them die there.
// A full collection is due when the old space has doubled since the last one.
#pragma once

#include <chrono>
#include <cstdint>

#include "heap/generations.h"
#include "heap/young_collection.h"

namespace minispot {

inline constexpr uint32_t kLongTenuringAge = 4;

// Bounds on the percentage of the old space that is free after a full collection.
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
};

// The largest heap that fits into `mappable`, with a small eden.
size_t largest_limit_within(size_t mappable);

struct PauseTimes {
  std::chrono::duration<double> pause;     // On the processor: a busy machine is no reason to grow.
  std::chrono::duration<double> interval;  // Since the end of the previous collection, this pause included.
};

class Sizing {
 public:
  explicit Sizing(const HeapSizes& sizes);

  const SpaceLimits& limits() const { return limits_; }
  size_t eden_size() const { return eden_size_; }
  // The size of the old space at which a full collection is due.
  size_t old_size() const { return old_size_; }
  YoungCollectionPlan young_plan() const;

  void after_young_collection(PauseTimes times, const Survival& survival);
  void after_full_collection(PauseTimes times, size_t old_bytes_before, size_t live_bytes);
  // An object too large for eden has brought about a full collection, which `live_bytes` survived.
  void make_room_for_large(size_t size, size_t live_bytes);
  // For a program that says it has finished with some memory.
  void shrink_eden(size_t live_bytes);
  // They count from the next full collection.
  void set_free_ratios(FreeRatios ratios) { free_ratios_ = ratios; }

 private:
  void resize_eden(size_t size);
  void review_eden(PauseTimes times);
  void review_tenuring(const Survival& survival);
  void size_old_space(size_t live_bytes);

  SpaceLimits limits_;
  size_t initial_size_;
  FreeRatios free_ratios_;
  size_t smallest_eden_;
  size_t eden_size_;
  size_t old_size_ = 0;
  uint32_t tenuring_age_;

  PauseTimes recent_{};           // Since eden was last resized.
  double avoidable_seconds_ = 0;  // Of pauses that a larger eden would have saved.
  double doubtful_seconds_ = 0;   // Of pauses for data that lived on, and that the next full collection may find dead.
};

}  // namespace minispot
