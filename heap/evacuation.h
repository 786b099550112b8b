// Empties sparse chunks of the old space, a few in each pause, when their gaps are of no use.
//
//     before:  | A    B  | C   D   | E    F  |      the gaps are too small for what is being promoted
//     after:   | A E  B F| C   D   |         |
//
// The chunks are chosen from the top down, and closed. A thread then reads the whole old space once, beside the
// program, to index the cards that refer into them. Cards that are dirtied or filled later are read again. A pause
// copies a chunk's objects elsewhere, and updates the slots on its cards, and then the roots and the survivors.
// It needs no marks, and moves what has died since the last marking too. It cannot overlap with a marking.
#pragma once

#include <vector>

#include "heap/generations.h"
#include "heap/referrer_index.h"
#include "heap/root_set.h"
#include "heap/seconds.h"

namespace minispot {

struct EvacuationPlan {
  size_t most_chunks = SIZE_MAX;
  size_t most_occupied_bytes = OldSpace::kChunkBytes / 4 * 3;  // In a chunk.
};

class Evacuation {
 public:
  explicit Evacuation(Generations& generations);

  // These may run beside the program, but not beside a collection.
  bool has_work() const { return is_active() && (is_in_first_pass() || !index_.is_complete()); }
  void step();
  void note_stores(const CardSet& dirty_cards);

  // The rest needs the world stopped.
  bool is_active() const { return !chunks_.empty(); }
  bool is_in_first_pass() const { return first_pass_.size != 0; }
  void begin(const EvacuationPlan& plan);
  void note_filled(AddressRange range);
  // Just after a young collection. The old space may grow to `most_extent` for the copies.
  void evacuate_some(RootSet& roots, Seconds budget, size_t most_extent);
  void abandon();

 private:
  bool complete_index(Moment deadline);
  void copy_objects_of(uintptr_t chunk);
  void update_referrers_of(uintptr_t chunk);
  void update_roots(RootSet& roots);
  void update(Ref& slot) const;
  void release_chunks_from(size_t first);

  Generations& generations_;
  OldSpace& old_;
  ReferrerIndex index_;
  std::vector<uintptr_t> chunks_;  // The highest is last, and goes first.
  AddressRange moved_{};           // From the first to the last chunk of this pause.
  std::vector<Object*> copies_;    // From the last one.
  AddressRange first_pass_{};      // What is left of it.
  uint32_t fruitless_pauses_ = 0;  // In a row.
};

}  // namespace minispot
