// Liveness of locals: whose values may still be read. The compilers keep no others for a deoptimization.
//
//     iload_0        live before it: 0
//     istore_1                       none
//     iload_1                        1
//     ireturn                        none
//
// Walks each block backwards from the union of its successors' sets: a load adds a local, a store removes it, and an
// instruction that may throw adds what its handlers need. The sets only grow, so the iteration ends.
#include <vector>

#include "classfile/bytecodes.h"
#include "classfile/flow.h"

namespace minispot {
namespace {

void step_back(const BytecodeCursor& at, BitSet& live) {
  const Bytecode op = at.op();
  if (op == Bytecode::iinc) live.add(at.local_index());
  if (!loads_local(op) && !stores_local(op)) return;
  const int first = at.local_index();
  for (int slot = first; slot < first + slots_of(local_type_of(op)); slot++) {
    loads_local(op) ? live.add(slot) : live.remove(slot);
  }
}

// Leaves in `live` the set at the block's start. `visit(bci)` is called when it holds the set before that instruction.
template <typename Visit>
void walk_back(const CodeInfo& code, const FlowBlock& block, std::span<BitSet> live_in, BitSet& live, Visit visit) {
  live.clear();
  for (const FlowBlock* successor : block.successors) live.add_all(live_in[successor->id]);

  std::vector<int> bcis;
  bcis.reserve(block.end - block.start);
  for (BytecodeCursor at(code.bytecode(), block.start); at.bci() < block.end; at.advance()) bcis.push_back(at.bci());
  for (size_t i = bcis.size(); i-- > 0;) {
    const BytecodeCursor at(code.bytecode(), bcis[i]);
    step_back(at, live);
    if (can_reach_handler(at.op())) {
      for (const FlowHandler& handler : block.handlers) live.add_all(live_in[handler.block->id]);
    }
    visit(at.bci());
  }
}

void add_locals_with_values(const FrameShapes* shapes, int bci, BitSet& live) {
  if (shapes == nullptr) return;
  const std::span<const BasicType> locals = shapes->before(bci).locals;
  for (size_t first = 0; first < locals.size(); first++) {
    for (int slot = 0; slot < slots_of(locals[first]); slot++) live.add(first + slot);
  }
}

}  // namespace

LocalLiveness::LocalLiveness(Arena& arena, const MethodFlow& flow, const FrameShapes* shapes)
    : arena_(arena), flow_(flow), shapes_(shapes), live_in_(arena.make_array<BitSet>(flow.blocks().size())) {
  const CodeInfo& code = flow.code();
  for (BitSet& set : live_in_) set = BitSet(arena, code.max_locals);

  BitSet live(arena, code.max_locals);
  for (bool grew = true; grew;) {
    grew = false;
    for (size_t i = flow.ordered().size(); i-- > 0;) {
      const FlowBlock& block = *flow.ordered()[i];
      walk_back(code, block, live_in_, live, [](int /*bci*/) {});
      grew |= live_in_[block.id].add_all(live);
    }
    // Without loops, each block comes after all that it reaches.
    if (!flow.has_loops()) break;
  }
  for (const FlowBlock* block : flow.ordered()) add_locals_with_values(shapes, block->start, live_in_[block->id]);
}

const BitSet& LocalLiveness::live_at(int bci) const {
  const CodeInfo& code = flow_.code();
  if (live_at_.empty()) live_at_ = arena_.make_array<const BitSet*>(code.length);
  if (live_at_[bci] != nullptr) return *live_at_[bci];

  BitSet live(arena_, code.max_locals);
  BitSet* snapshot = nullptr;  // Shared by neighbours with equal sets.
  walk_back(code, flow_.block_at(bci), live_in_, live, [&](int each) {
    add_locals_with_values(shapes_, each, live);
    if (snapshot == nullptr || *snapshot != live) {
      snapshot = arena_.make<BitSet>(arena_, code.max_locals);
      snapshot->assign(live);
    }
    live_at_[each] = snapshot;
  });
  return *live_at_[bci];
}

}  // namespace minispot
