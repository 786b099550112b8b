// Reports what became of allocations and locks.
#pragma once

#include "base/optimizer_events.h"
#include "c2/ir/node.h"

namespace minispot::c2 {

// A fixed node that lets an object escape, and a frame state near it. Either may be null. `text` overrides the
// description of the node.
struct EscapingUse {
  const Node* node = nullptr;
  const Node* state = nullptr;
  std::string_view text = {};
};

void report_allocation(const Node* allocation, EscapeState state, AllocationFate fate, EscapingUse use = {});
// `klass` may be null.
void report_lock(LockEliminated::Why why, const Class* klass, const Node* lock);

}  // namespace minispot::c2
