// Collects the old space while the program runs, and moves nothing.
//
// The marker follows references between old objects. The program may hide one from it by storing it into an object that
// is marked already, but that dirties a card. Each young collection hands over the dirty cards, and the marker scans
// the marked objects on them again: incremental update, after Boehm, Demers and Shenker, PLDI 1991. So the barrier is
// the young collection's, and reading a weak reference needs none.
//
// The roots have no barrier, and neither have young objects, so a marking can end only in a pause that follows a young
// collection. That traces from the roots, the survivors and the last cards. If it runs out of work in time, all that is
// reachable is marked. If not, the marking goes on, and tries again later. An object that is promoted meanwhile starts
// unmarked, and is found like any other.
#pragma once

#include <optional>

#include "heap/card_set.h"
#include "heap/generations.h"
#include "heap/marker.h"
#include "heap/marking_pace.h"

namespace minispot {

class ConcurrentMarking {
 public:
  // `marks` and `work` are as for a Marker, and are free for others after `abandon`.
  ConcurrentMarking(Generations& generations, References& references, WordMap& marks, Reservation<Ref>& work);

  // These may run beside the program, but not beside a collection. There is also work after a marking has ended.
  bool has_work() const;
  void step();
  void note_stores(const CardSet& dirty_cards);

  // The rest needs the world stopped.
  bool is_active() const { return marker_.has_value(); }
  bool needs_help(OldFill fill) const { return pace_.is_behind(fill, marker_->marked_bytes(), is_rescanning_); }
  MarkingPace& pace() { return pace_; }
  // Between markings, as the old space grows.
  void prepare();
  void begin(int64_t soft_lifetime, const MarkingPace& pace);
  // Just after a young collection. If true, the weak roots are settled, and what is dead in the old space is free.
  bool try_to_finish(RootSet& roots, Seconds budget);
  void abandon();

 private:
  void sift_new_cards();
  void rescan_cards();
  void clear_stale_marks(size_t bytes);
  void finish(RootSet& roots);

  Generations& generations_;
  References& references_;
  WordMap& marks_;
  Reservation<Ref>& work_;
  CardSet new_cards_;
  CardSet stored_cards_;
  bool is_rescanning_ = false;  // The first trace is over.
  std::optional<Marker> marker_;
  MarkingPace pace_;
  AddressRange stale_marks_{};
  size_t prepared_bytes_ = 0;  // Of the old space, whose marks are cleared or stale.
};

}  // namespace minispot
