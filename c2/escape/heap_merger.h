// Merges the virtual heaps that meet at a block.
//
//     p = f ? new Point(1) : new Point(2);      one virtual Point, whose x is phi(1, 2)
//     p = f ? new Point(1) : origin;            Choice(phi(1, 0), a virtual Point, origin)
//
// Each live reference has one value on each edge. Real values meet in a phi. Virtual objects of one shape meet in one
// virtual object, whose slots are merged in turn; where some edges bring a real value instead, the result is a Choice.
// Identity is kept by letting an object of an edge go into one merged object only. An object that would have to go
// into two, or that differs from its partners, is materialized at the end of its edge, and the merge starts again.
//
// A merger names what it makes by the place where it was first needed. So when one merger is used for each walk round
// a loop, the loop is stable once it gives the same heap twice.
#pragma once

#include <tuple>

#include "c2/escape/liveness.h"
#include "c2/escape/rewrite_plan.h"

namespace minispot::c2 {

class HeapMerger {
 public:
  struct Edge {
    size_t index;  // among the block's predecessors
    VirtualHeap* heap;
  };

  HeapMerger(RewritePlan& plan, Liveness& liveness, Block* block)
      : plan_(plan), graph_(plan.graph()), liveness_(liveness), block_(block) {}

  VirtualHeap merge(std::span<const Edge> edges);
  // Queues the phis of the last merge, which had an edge for each predecessor.
  void commit();

 private:
  // One value for each edge; null where the object that would hold it does not exist.
  using Values = std::vector<Node*>;
  enum class Part : uint8_t { Whole, Selector, Real };
  // A bound node or a merged object, and a slot of it.
  using Place = std::tuple<uint32_t, size_t, Part>;
  struct Merged {
    Node* identity;
    Values members;
  };

  void merge_once();
  void merge_phi(Node* phi);
  Node* merge_values(const Values& values, Place place, const Type& type);
  Node* merge_reals(const Values& values, Place place, const Type& type);
  Node* merge_objects(const Values& objects, Place place);
  Node* join_merged(const Values& objects, size_t merged);
  bool are_alike(const Values& objects);
  Node* identity_for(const Values& objects, Place place);
  void merge_slots(size_t merged);
  bool is_worth_a_choice(const Values& objects, const Values& reals) const;
  bool are_older_than_long_loop(const Values& objects) const;
  double share_of_present(const Values& values) const;
  size_t likeliest_present(const Values& values) const;
  Block* source_of(size_t edge) const { return block_->predecessors[edges_[edge].index]; }

  RewritePlan& plan_;
  Graph& graph_;
  Liveness& liveness_;
  Block* block_;
  std::map<Place, Node*> phi_at_;
  std::map<Place, Virtual*> object_at_;

  // Of the merge in progress.
  std::span<const Edge> edges_;
  VirtualHeap result_;
  std::vector<Merged> merged_;
  std::map<std::pair<size_t, const Node*>, size_t> merged_of_;  // by edge and object: an index into `merged_`
  std::vector<std::pair<size_t, Node*>> conflicts_;             // edges and objects to materialize
  std::vector<Node*> new_phis_;
  std::vector<std::pair<Node*, Values>> kept_phis_;
};

}  // namespace minispot::c2
