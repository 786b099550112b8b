// Reports what became of allocations and locks.
#pragma once

#include "base/optimizer_events.h"
#include "c2/ir/pass.h"

namespace minispot::c2 {

// A fixed node that lets an object escape, or null. `text` overrides its description.
struct EscapingUse {
  const Node* node = nullptr;
  std::string_view text = {};
};

void report_removed_allocation(const Node* allocation);
// Later passes may still copy it or drop it, so the verdict waits for `report_remaining_allocations`.
void note_remaining_allocation(Compilation& compilation, const Node* allocation, EscapeState state, AllocationFate fate,
                               EscapingUse use);
// Each one in the final graph.
void report_remaining_allocations(const Compilation& compilation);
// `klass` may be null.
void report_lock(LockEliminated::Why why, const Class* klass, const Node* lock);

}  // namespace minispot::c2
