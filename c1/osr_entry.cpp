#include "c1/osr_entry.h"

#include "classfile/lock_depth.h"
#include "runtime/classes/class.h"

namespace minispot::c1 {

std::optional<OsrEntry> find_osr_entry(Arena& arena, const MethodBody& body, int bci) {
  const FrameShape shape = FrameShapes(arena, body.pool(), *body.info).before(bci);
  const MethodFlow* flow = arena.make<MethodFlow>(arena, body.code);
  const std::optional<int> block_locks = lock_depth_at(*flow, bci);
  if (!block_locks) return std::nullopt;
  return OsrEntry{shape, *block_locks + body.method->is_synchronized(), flow};
}

}  // namespace minispot::c1
