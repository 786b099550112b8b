// Removes all Checkpoints (frame_state.h). They offer a state to the passes that insert code. After those, they would
// only keep values alive, and stand between nodes that other passes want to find side by side.
#include "c2/passes.h"

namespace minispot::c2 {

bool drop_checkpoints(Compilation& compilation) {
  for (Node* checkpoint : compilation.graph.find_all({Op::Checkpoint})) compilation.graph.remove(checkpoint);
  return true;
}

}  // namespace minispot::c2
