// Judges how much of the old space's gaps is of no use, by what is left of them whenever the top has to rise.
#pragma once

#include <cstdint>

#include "heap/marking_pace.h"

namespace minispot {

class Fragmentation {
 public:
  size_t useless_bytes() const { return useless_bytes_; }
  // If many gaps are useless, or the top is far above the `wanted_extent` and the last evacuation has brought it down.
  bool calls_for_evacuation(size_t extent, size_t wanted_extent) const {
    return (may_evacuate_again_ && useless_bytes_ > extent / 5) ||
           (extent / 2 > wanted_extent && extent < extent_tried_);
  }

  void after_young_collection(OldFill fill) {
    if (fill.extent - fill.extent / 64 <= settled_extent_) return;
    settled_extent_ = fill.extent;
    useless_bytes_ = fill.extent - fill.occupied;
    has_risen_ = may_evacuate_again_ = true;
  }
  // Chunks are sparsest just after a marking, and the next one is furthest off.
  void after_marking(size_t extent) {
    if (!has_risen_) useless_bytes_ -= useless_bytes_ / 4;
    begin_cycle(extent);
  }
  void after_compaction(size_t extent) {
    useless_bytes_ = 0;
    begin_cycle(extent);
  }
  void note_evacuation_begun(size_t extent) {
    may_evacuate_again_ = false;
    extent_tried_ = extent;
  }
  // What the copies have added to the top says nothing.
  void after_evacuation_pause(size_t extent) { settled_extent_ = extent; }

 private:
  void begin_cycle(size_t extent) {
    settled_extent_ = extent;
    extent_tried_ = SIZE_MAX;
    has_risen_ = false;
    may_evacuate_again_ = true;
  }

  size_t useless_bytes_ = 0;
  size_t settled_extent_ = 0;
  size_t extent_tried_ = SIZE_MAX;
  bool has_risen_ = false;  // Since the last major collection.
  bool may_evacuate_again_ = true;
};

}  // namespace minispot
