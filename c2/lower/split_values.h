// Gives each branch its own copy of a value that value numbering has shared between rare branches.
//
//     t = top - 1;                         switch (op) {
//     switch (op) {                          case POP:  use(top - 1);
//       case POP:  use(t);         =>        case SWAP: use(top - 1);
//       case SWAP: use(t);                   ...
//
// The common path then neither computes it nor holds a register for it.
#pragma once

#include "c2/lower/schedule.h"

namespace minispot::c2 {

// Returns whether the graph changed, and so needs a new schedule.
bool split_values(Graph& graph, const Schedule& schedule);

}  // namespace minispot::c2
