// The pieces from which peeling, unswitching, unrolling and vectorizing build code in front of a loop.
#pragma once

#include "c2/ir/pass.h"
#include "c2/loops/counted_loop.h"

namespace minispot::c2 {

// A point in new code: a block that has no end yet, and what the phis of the loop's header would hold there.
struct Progress {
  Block* block;
  std::vector<Node*> values;
};

// Opens the edge into a loop, for new code to run first.
class Prologue {
 public:
  Prologue(Graph& graph, const Loop& loop);

  const Progress& start() const { return start_; }
  void enter_loop(const Progress& progress);

 private:
  Graph& graph_;
  const Loop& loop_;
  Progress start_;
  Block* end_;
};

// A copy of one trip through the loop, after `prepare_to_copy`. It leaves by the loop's own exits.
class Trip {
 public:
  Trip(LoopValues& values, const Progress& start);

  // Where the original goes back to its header.
  const Progress& end() const { return end_; }
  Block* copy_of(const Block* block) const { return blocks_[block->order - loop_.header->order]; }
  Node* copy_of(Node* node) { return substitution_.of(node); }

 private:
  void copy_nodes(const Block* block);
  void copy_edges(const Block* block);

  Graph& graph_;
  const Loop& loop_;
  Substitution substitution_;
  std::vector<Block*> blocks_;
  Progress end_;
};

// A new loop. Its header has a phi for each of the values that enter it.
class NewLoop {
 public:
  NewLoop(Graph& graph, const Progress& entry, std::span<const Type> types);

  // The header, which is empty, and its phis.
  const Progress& header() const { return header_; }
  // Ends the header with a test. Returns the two blocks that follow: the body, and the exit.
  std::pair<Block*, Block*> repeat_while(Node* condition, double expected_trips);
  void close(const Progress& latch);

 private:
  Graph& graph_;
  Progress header_;
};

std::vector<Type> phi_types(const Loop& loop);
// Whether the budget allows copies of so many nodes in all.
bool has_room_to_copy(const Compilation& compilation, size_t size);
// Makes the loop ready for Trips of so many nodes in all. False if the budget has no room, or if it cannot be copied.
bool prepare_to_copy(Compilation& compilation, const Loop& loop, size_t size);

}  // namespace minispot::c2
