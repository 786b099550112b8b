// A phi that gathers a value from each trip, as in `sum += a[i]`, and its form in a vector loop.
//
// Integer operations may be reordered, so each lane keeps a partial result. A floating-point sum may not: it stays a
// scalar, to which each vector's lanes are added in order.
#pragma once

#include "c2/loops/lanes.h"

namespace minispot::c2 {

struct Reduction {
  Node* scalar;
  Node* phi;               // of the vector loop. It has both inputs, and is in no block yet
  Op op;                   // that gathers
  Node* result = nullptr;  // what `scalar` would hold, given `phi`

  // None if `scalar_phi` is updated in any other way.
  static std::optional<Reduction> of(LoopValues& values, Lanes& lanes, Node* scalar_phi);
  // Sets `result` once the number of lanes is known, if it can.
  bool finish(Graph& graph, Lanes& lanes);
};

}  // namespace minispot::c2
