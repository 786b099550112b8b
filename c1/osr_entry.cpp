#include "c1/osr_entry.h"

#include "classfile/bytecodes.h"
#include "runtime/classes/class.h"

namespace minispot::c1 {
namespace {

// Nothing if two paths to any block disagree, or one unlocks more than it has locked.
std::optional<int> count_block_locks(Arena& arena, const MethodFlow& flow, int bci) {
  std::span<std::optional<int>> held_in = arena.make_array<std::optional<int>>(flow.blocks().size());
  bool is_paired = true;
  auto reach = [&](const FlowBlock& block, int held) {
    std::optional<int>& known = held_in[block.id];
    is_paired &= held >= 0 && known.value_or(held) == held;
    known = held;
  };
  reach(flow.entry(), 0);
  for (const FlowBlock* block : flow.ordered()) {
    if (!held_in[block->id]) continue;
    int held = *held_in[block->id];
    for (BytecodeCursor at(flow.code().bytecode(), block->start); at.bci() < block->end; at.advance()) {
      if (can_throw(at.op())) {
        for (const FlowHandler& handler : block->handlers) reach(*handler.block, held);
      }
      held += (at.op() == Bytecode::monitorenter) - (at.op() == Bytecode::monitorexit);
    }
    for (const FlowBlock* successor : block->successors) reach(*successor, held);
  }
  return is_paired ? held_in[flow.block_at(bci).id] : std::nullopt;
}

}  // namespace

std::optional<OsrEntry> find_osr_entry(Arena& arena, const Method& method, int bci) {
  const FrameShape shape = FrameShapes(arena, method.holder->pool(), *method.info).before(bci);
  const MethodFlow* flow = arena.make<MethodFlow>(arena, method.code);
  const std::optional<int> block_locks = count_block_locks(arena, *flow, bci);
  if (!shape.stack.empty() || !block_locks) return std::nullopt;
  return OsrEntry{shape.locals, *block_locks + method.is_synchronized(), flow};
}

}  // namespace minispot::c1
