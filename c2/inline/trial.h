// What inlining a method would cost and gain. A trial parses it into a graph of its own, on what is known of the
// arguments, and sets that beside the graph that it makes when nothing is known.
//
//     int apply(Op op, int x) { if (x < 0) { 300 bytes that have never run } return op.of(x); }
//     apply(new Twice(), 21)      costs a few bytes, and gains a test, a virtual call and an allocation
//
// Where the callee hands the knowledge on, its own callees are tried too, and count as one cluster with it.
// After Prokopec, Duboscq, Leopoldseder and Würthinger, CGO 2019.
#pragma once

#include "c2/ir/pass.h"

namespace minispot::c2 {

// Sizes are in operations of the graph, and times in that of a simple operation.
inline constexpr double kCallTime = 10;

struct Trial {
  double gain() const { return time_folded + time_allocating; }

  int bytes = 0;               // of the method's own bytecode, those that it reaches
  double size = 0;             // of the cluster
  double time = 0;             // for each call, without its callees
  double time_folded = 0;      // the same: what the knowledge of the arguments removes
  double time_allocating = 0;  // the same: that of objects which escape analysis may then remove
};

// From the length of the bytecode and the arguments alone, at no cost.
Trial estimate_inlining(const Method& callee, Inputs arguments);
// Null if the method cannot be parsed.
const Trial* try_inlining(Compilation& compilation, Method& callee, Inputs arguments);
// Null too if that has not been done yet.
const Trial* earlier_trial(const Compilation& compilation, const Method& callee, Inputs arguments);

// Whether the value is an object that this code makes.
bool is_fresh(Node* value);
// Of a Call: it is neither virtual nor made through a method handle.
bool has_known_target(const Node* call);
// A digest of the arguments' classes, and of which are constants.
uint64_t knowledge_of(Inputs arguments);

}  // namespace minispot::c2
