// Keeps a concurrent marking ahead of the program, so that it ends before the old space is full.
//
// A marking has a runway: the bytes by which the old space may grow meanwhile. The more of that is used, the more must
// be marked. When the marker falls behind, each young pause is followed by marking, up to the goal for a pause, and
// eden is cut so that more of the pause is left for that. Only near the runway's end do pauses get longer than the
// goal. The same is done once the first trace is over, since a busy program stores as fast as the marker scans again.
// One that stores even faster, and promotes nothing, uses no runway, so after very many pauses they get longer too.
#pragma once

#include <cstddef>

#include "heap/seconds.h"

namespace minispot {

// Sizes are the old space's occupied bytes.
class MarkingPace {
 public:
  MarkingPace(size_t size, size_t last_live_bytes, size_t runway)
      : first_size_(size), last_live_bytes_(last_live_bytes), runway_(runway) {}

  size_t growth(size_t size) const { return size > first_size_ ? size - first_size_ : 0; }
  bool is_behind(size_t size, size_t marked_bytes) const;
  // For marking, after a young collection that took `young_pause`.
  Seconds next_budget(size_t size, Seconds goal, Seconds young_pause);

 private:
  double share_used(size_t size) const;

  size_t first_size_;
  size_t last_live_bytes_;
  size_t runway_;
  size_t pauses_ = 0;
};

}  // namespace minispot
