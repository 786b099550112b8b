// The young collection: copies what is alive in eden and the survivor space, and leaves both empty.
//
//                old     survivor   eden       survivor
//     before:  | O     | S        | A x B y  |          |      O refers to A, and A to B; x and y are dead
//     after:   | O S   |          |          | A B      |      S was old enough
//
// The roots are the runtime's, and the slots on dirty cards of the old space. Copying is depth first, from a stack of
// slots, so that a parent and its children end up side by side. A copied object's class word becomes kForwarded, and
// its status word the new reference. An object that is old enough, or finds the survivor space full, is promoted.
// The dead are never looked at. After Ungar, "Generation Scavenging", 1984.
//
// Needs: each reference from an old object to a young one on a dirty card (card_table.h), and the TLABs retired.
// Leaves: dirty the cards whose slots refer to survivors, and perhaps the one at the old top.
#pragma once

#include "heap/generations.h"
#include "heap/references.h"
#include "heap/root_set.h"

namespace minispot {

struct YoungCollectionPlan {
  size_t survivor_capacity;
  uint32_t tenuring_age;  // An object that has survived this many collections is promoted by the next.
};

// In bytes.
struct Survival {
  size_t in_eden = 0;
  size_t from_eden = 0;
  size_t in_survivor_space = 0;
  size_t from_survivor_space = 0;
};

size_t young_work_bytes(const SpaceLimits& limits);

// `work` has the size above.
Survival collect_young(Generations& generations, ReferenceProcessor& references, RootSet& roots,
                       const YoungCollectionPlan& plan, Ref** work);

}  // namespace minispot
