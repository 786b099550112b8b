// Where values are as a block begins, and the moves that put them there.
#pragma once

#include "jit/regalloc/allocation.h"
#include "jit/regalloc/hints.h"

namespace minispot::lir {

// Of a set of registers, the one for a value that lives long, or briefly. The two start from opposite ends, which
// keeps long lives out of the registers that divisions and calls of C want.
Place pick_register(RegisterSet candidates, bool lives_long);

class EdgePlanner {
 public:
  EdgePlanner(Allocation& allocation, Hints& hints, RegisterSet usable);

  // Fills the places of the block's `live_in`. All predecessors but those of back edges have been allocated.
  void plan_entry(const Block& block);
  // After a scan of all blocks: marks the values that a loop header keeps in a register in vain, if there are any.
  bool learn_from_back_edges();
  // Gives each Jump the moves from its block's exit to its target's entry.
  void add_moves();

 private:
  struct Ballot {
    Place leader = kInMemory;
    double lead = 0;
    double in_register = 0;
    double stored = 0;
    double total = 0;
  };

  void look_at_exit_of(const Block& block);
  LiveValue at_exit(Value value) const;
  void inherit(const Block& block);
  void count_votes(const Block& block, bool of_back_edges);
  void merge(const Block& block);
  bool wants_register(const Block& block, const LiveValue& live, const Ballot& ballot) const;
  void seat(LiveValue& live, Place place);
  void seat_by_vote(const Block& block, LiveValue& live, const Ballot& ballot);
  void find_seat(LiveValue& live);

  Allocation& allocation_;
  Hints& hints_;
  RegisterSet usable_;
  std::span<const LiveValue*> exits_;  // by value, for the block last looked at
  ArenaVector<Ballot> ballots_;        // one for each of `live_in`
  ArenaVector<LiveValue*> unseated_;
  LiveValue* seats_[kPlaceCount] = {};
  RegisterSet free_ = 0;
};

}  // namespace minispot::lir
