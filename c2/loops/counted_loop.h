// Loops whose number of trips is known when they start: `for (i = start; i < limit; i += stride)`, or the same
// downwards, where the types prove that the counter never wraps round. Other exits may end such a loop sooner.
#pragma once

#include "c2/loops/loop_values.h"

namespace minispot::c2 {

// A branch that runs on every trip, and leaves the loop by comparing `counter + offset` with an invariant.
struct CounterTest {
  enum class Relation : uint8_t { Before, UpTo, Unequal };  // to the bound, while the loop goes on

  Block* block;
  size_t staying_edge;  // among the block's successors
  Node* comparison;
  size_t bound_input;  // of the comparison
  Relation relation;
  bool goes_up;
  Node* counter;  // a phi of the header
  int64_t offset;
  Node* stride;

  // In the order in which they run.
  static std::vector<CounterTest> all_of(LoopValues& values);

  Node* start() const { return counter->in(Loop::kEntry); }
  Node* bound() const { return comparison->in(bound_input); }
  Block* body() const { return block->successors[staying_edge]; }
  size_t leaving_edge() const { return 1 - staying_edge; }
  // The condition that `value`, a value of the counter, has not reached `end`.
  Node* is_before(Graph& graph, Node* value, Node* end) const;

  // While these hold their values, nothing wraps round.
  IntRange safe_starts() const;
  IntRange safe_bounds() const;
  IntRange safe_strides() const;
  bool is_safe() const;
};

struct CountedLoop : CounterTest {
  // The first value of the counter, in the loop's direction, that fails the test. A stride may step over it.
  Node* limit;

  static std::optional<CountedLoop> of(LoopValues& values);

  // How often the test passes, as a Long; 0 or less for never. Needs an Int counter and a constant stride.
  Node* trips(Graph& graph) const;
  // An upper bound of that, from the types.
  uint64_t most_trips() const;
  // A limit that lets the counter pass only if `count` trips are left. Needs an Int counter or a constant stride.
  Node* limit_for_groups_of(Graph& graph, int count) const;
  // A limit that is at most `distance` from the start, which is an integer of the counter's kind and not negative.
  Node* limit_within(Graph& graph, Node* distance) const;
  // Changes what the profile says.
  void expect_trips(Graph& graph, double trips) const;
};

// An Int as a Long. A constant term moves out of the conversion if it can, so `a.length - 1` compares with `a.length`.
Node* as_long(Graph& graph, Node* value);

}  // namespace minispot::c2
