// A counted loop round another, with no branches but their tests, in which nothing is stored until the inner one ends.
#pragma once

#include "c2/loops/counted_loop.h"

namespace minispot::c2 {

class Nest {
 public:
  // `loop` has one child, which has none.
  static std::optional<Nest> of(Graph& graph, const Loop& loop);

  // All but the tail. These only load and check.
  std::vector<Node*> computing() const;
  // Of a value or a check among those: whether it is the same in every trip of the outer loop, if no store intervenes.
  bool is_uniform(Node* node);
  // What each trip of the outer loop adds to such a value, if that is a constant.
  std::optional<int64_t> step_across(Node* value);

  LoopValues outer_values;
  LoopValues inner_values;
  CountedLoop outer = {};
  CountedLoop inner = {};
  // The fixed nodes of a trip, without its jumps, tests and polls. The middle two are the inner loop.
  std::vector<Node*> lead;
  std::vector<Node*> before_test;
  std::vector<Node*> after_test;
  std::vector<Node*> tail;

 private:
  Nest(Graph& graph, const Loop& loop) : outer_values(graph, loop), inner_values(graph, *loop.children[0]) {}

  bool follow(const Block* block, std::vector<Node*>& nodes) const;

  std::unordered_map<const Node*, bool> is_uniform_;
};

}  // namespace minispot::c2
