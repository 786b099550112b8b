// How large the generations are, and when a full collection is due.
//
// Eden starts small, so that a short program touches little memory and a program whose objects die young stays in the
// processor's cache. It doubles while young collections take a noticeable share of the time, and halves when they
// take next to none. A full collection is due when the old space has doubled since the last one.
#pragma once

#include <cstdint>

#include "heap/generations.h"
#include "heap/young_collection.h"

namespace minispot {

// -Xmx, -Xms and -Xmn. For the last two, 0 leaves the choice to the collector.
struct HeapSizes {
  size_t limit = 0;
  size_t initial = 0;
  size_t young = 0;
};

// Of the machine, or of the container.
size_t available_memory();

class Sizing {
 public:
  explicit Sizing(const HeapSizes& sizes);

  const SpaceLimits& limits() const { return limits_; }
  size_t eden_size() const { return eden_size_; }
  // The size of the old space at which a full collection is due.
  size_t old_size() const { return old_size_; }
  YoungCollectionPlan young_plan() const;

  // `interval` is the time since the end of the previous collection, this pause included.
  void after_young_collection(int64_t pause, int64_t interval, size_t survivor_bytes);
  void after_full_collection(size_t live_bytes);
  // For a program that says it has finished with some memory.
  void shrink_eden();

 private:
  size_t survivor_size() const;

  SpaceLimits limits_;
  size_t initial_size_;
  size_t smallest_eden_;
  size_t eden_size_;
  size_t old_size_ = 0;
  double pause_share_ = 0;  // A decaying average.
  bool survivors_are_crowded_ = false;
};

}  // namespace minispot
