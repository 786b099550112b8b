// Splits a method into blocks, finds its loops, and orders the blocks.
//
//     A: i = 0                       Loops: B, which holds B and D.
//     B: if (i < n) goto D           Order: A B D C, so that the loop is in one piece.
//     C: return
//     D: i++; goto B
//
// A depth-first search finds the back edges. The loops are then collected from the inside out, by walking backwards
// from each header's back edges, after Havlak, "Nesting of reducible and irreducible loops", TOPLAS 1997.
//
// Needs: code whose structure is sound (code_structure.h), with no jsr or ret.
#include "classfile/flow.h"

#include <vector>

#include "classfile/bytecodes.h"

namespace minispot {
namespace {

std::vector<bool> find_block_starts(const CodeInfo& code) {
  std::vector<bool> starts(code.length + 1);
  starts[0] = true;
  for (BytecodeCursor at(code.bytecode()); !at.done(); at.advance()) {
    if (!is_branch(at.op()) && falls_through(at.op())) continue;
    starts[at.next_bci()] = true;
    at.for_each_target([&](int target) { starts[target] = true; });
  }
  for (const HandlerEntry& entry : code.handlers())
    starts[entry.start] = starts[entry.end] = starts[entry.handler] = true;
  starts.pop_back();
  return starts;
}

void link_block(Arena& arena, const MethodFlow& flow, FlowBlock& block) {
  const CodeInfo& code = flow.code();
  bool may_throw = false;
  for (BytecodeCursor at(code.bytecode(), block.start); at.bci() < block.end; at.advance()) {
    block.last_bci = at.bci();
    may_throw |= can_reach_handler(at.op());
  }

  const BytecodeCursor last(code.bytecode(), block.last_bci);
  block.successors = arena.make_array<FlowBlock*>(is_switch(last.op()) ? last.switch_table().case_count() + 1 : 2);
  size_t count = 0;
  auto add_successor = [&](int bci) { block.successors[count++] = &flow.block_at(bci); };
  last.for_each_target(add_successor);
  if (falls_through(last.op()) && block.end < code.length) add_successor(block.end);
  block.successors = block.successors.first(count);

  if (!may_throw) return;
  std::vector<FlowHandler> handlers;
  for (const HandlerEntry& entry : code.handlers()) {
    if (!entry.covers(block.start)) continue;
    handlers.push_back({&flow.block_at(entry.handler), &entry});
    if (entry.catch_type_index == 0) break;
  }
  block.handlers = arena.copy<FlowHandler>(handlers);
}

// The edges of both kinds. Handlers come first, so that they end up late in reverse postorder.
size_t edge_count(const FlowBlock& block) { return block.handlers.size() + block.successors.size(); }
FlowBlock& edge_target(const FlowBlock& block, size_t edge) {
  return edge < block.handlers.size() ? *block.handlers[edge].block : *block.successors[edge - block.handlers.size()];
}

class LoopFinder {
 public:
  LoopFinder(size_t block_count, FlowBlock& entry) : nodes_(block_count) {
    search_from(entry);
    // An inner loop's header finishes before the outer one's.
    for (FlowBlock* block : postorder_) {
      if (block->is_loop_header) collect_loop(*block);
    }
  }

  const std::vector<FlowBlock*>& postorder() const { return postorder_; }

 private:
  struct Node {
    int entered = -1;  // These two bound the numbers of its descendants.
    int left = -1;
    FlowBlock* merged_into = nullptr;  // The header of a collected loop that holds it.
    std::vector<FlowBlock*> forward_sources;
    std::vector<FlowBlock*> back_sources;
  };

  Node& node(const FlowBlock& block) { return nodes_[block.id]; }

  bool descends_from(const FlowBlock& block, const FlowBlock& ancestor) {
    return node(ancestor).entered <= node(block).entered && node(block).entered < node(ancestor).left;
  }

  void search_from(FlowBlock& entry) {
    struct Visit {
      FlowBlock* block;
      size_t next_edge;
    };
    std::vector<Visit> path{{&entry, 0}};
    int clock = 0;
    node(entry).entered = clock++;
    while (!path.empty()) {
      FlowBlock& block = *path.back().block;
      if (path.back().next_edge == edge_count(block)) {
        node(block).left = clock;
        postorder_.push_back(&block);
        path.pop_back();
        continue;
      }
      FlowBlock& target = edge_target(block, path.back().next_edge++);
      Node& reached = node(target);
      const bool is_on_path = reached.entered >= 0 && reached.left < 0;
      target.is_loop_header |= is_on_path;
      (is_on_path ? reached.back_sources : reached.forward_sources).push_back(&block);
      if (reached.entered >= 0) continue;
      reached.entered = clock++;
      path.push_back({&target, 0});
    }
  }

  // The header of the outermost collected loop that holds `block`, or else the block itself.
  FlowBlock& representative(FlowBlock& block) {
    FlowBlock* root = &block;
    while (node(*root).merged_into != nullptr) root = node(*root).merged_into;
    for (FlowBlock* step = &block; step != root;) step = std::exchange(node(*step).merged_into, root);
    return *root;
  }

  void collect_loop(FlowBlock& header) {
    header.loop = &header;
    std::vector<FlowBlock*> pending = node(header).back_sources;
    while (!pending.empty()) {
      FlowBlock& member = representative(*pending.back());
      pending.pop_back();
      if (&member == &header) continue;
      if (!descends_from(member, header)) {
        // A side entrance. To the loops around, it is an edge into this one.
        header.is_irreducible_header = true;
        node(header).forward_sources.push_back(&member);
        continue;
      }
      node(member).merged_into = &header;
      (member.is_loop_header ? member.outer_loop : member.loop) = &header;
      pending.insert(pending.end(), node(member).forward_sources.begin(), node(member).forward_sources.end());
    }
  }

  std::vector<Node> nodes_;
  std::vector<FlowBlock*> postorder_;
};

FlowBlock* enclosing_header(const FlowBlock& block) { return block.is_loop_header ? block.outer_loop : block.loop; }

// Reverse postorder, but each loop takes one run of places, where its header would be.
std::span<FlowBlock*> order_blocks(Arena& arena, size_t block_count, const std::vector<FlowBlock*>& postorder) {
  std::vector<int> places_needed(block_count, 1);
  for (const FlowBlock* block : postorder) {
    if (const FlowBlock* header = enclosing_header(*block)) places_needed[header->id] += places_needed[block->id];
  }

  std::span<FlowBlock*> ordered = arena.make_array<FlowBlock*>(postorder.size());
  std::vector<int> next_place_in_loop(block_count);
  int next_place_outside = 0;
  for (size_t i = postorder.size(); i-- > 0;) {
    FlowBlock& block = *postorder[i];
    const FlowBlock* header = enclosing_header(block);
    int& next_place = header != nullptr ? next_place_in_loop[header->id] : next_place_outside;
    block.order = next_place;
    next_place += places_needed[block.id];
    next_place_in_loop[block.id] = block.order + 1;
    block.loop_depth = (header != nullptr ? header->loop_depth : 0) + (block.is_loop_header ? 1 : 0);
    ordered[block.order] = &block;
  }
  return ordered;
}

void add_written_locals(const CodeInfo& code, const FlowBlock& block, BitSet& written) {
  for (BytecodeCursor at(code.bytecode(), block.start); at.bci() < block.end; at.advance()) {
    if (at.op() == Bytecode::iinc) written.add(at.local_index());
    if (!stores_local(at.op())) continue;
    for (int i = 0; i < slots_of(local_type_of(at.op())); i++) written.add(at.local_index() + i);
  }
}

void find_locals_written_in_loops(Arena& arena, const CodeInfo& code, std::span<FlowBlock*> ordered) {
  for (FlowBlock* block : ordered) {
    if (block->is_loop_header) block->locals_written_in_loop = BitSet(arena, code.max_locals);
  }
  for (size_t i = ordered.size(); i-- > 0;) {
    FlowBlock& block = *ordered[i];
    if (block.loop != nullptr) add_written_locals(code, block, block.loop->locals_written_in_loop);
    if (block.is_irreducible_header) {
      for (int local = 0; local < code.max_locals; local++) block.locals_written_in_loop.add(local);
    }
    if (block.outer_loop != nullptr) block.outer_loop->locals_written_in_loop.add_all(block.locals_written_in_loop);
  }
}

}  // namespace

MethodFlow::MethodFlow(Arena& arena, const CodeInfo& code, int entry_bci) : code_(code) {
  const std::vector<bool> starts = find_block_starts(code);
  blocks_ = arena.make_array<FlowBlock>(std::count(starts.begin(), starts.end(), true));
  block_ids_ = arena.make_array<uint16_t>(code.length);
  for (int bci = 0, id = -1; bci < code.length; bci++) {
    if (starts[bci]) {
      id++;
      blocks_[id].id = id;
      blocks_[id].start = bci;
    }
    blocks_[id].end = bci + 1;
    block_ids_[bci] = static_cast<uint16_t>(id);
  }
  for (FlowBlock& block : blocks_) link_block(arena, *this, block);
  for (const HandlerEntry& entry : code.handlers()) block_at(entry.handler).is_handler = true;

  // Most of what compilers inline is like this.
  if (blocks_.size() == 1 && edge_count(blocks_.front()) == 0) {
    ordered_ = arena.make_array<FlowBlock*>(1);
    ordered_.front() = &blocks_.front();
    ordered_.front()->order = 0;
    return;
  }
  ordered_ = order_blocks(arena, blocks_.size(), LoopFinder(blocks_.size(), block_at(entry_bci)).postorder());
  for (const FlowBlock* block : ordered_) {
    for (FlowBlock* successor : block->successors) successor->predecessor_count++;
    has_loops_ |= block->is_loop_header;
    has_irreducible_loops_ |= block->is_irreducible_header;
  }
  if (has_loops_) find_locals_written_in_loops(arena, code, ordered_);
}

bool MethodFlow::is_in_loop(const FlowBlock& block, const FlowBlock& header) {
  const FlowBlock* loop = block.loop;
  while (loop != nullptr && loop != &header) loop = loop->outer_loop;
  return loop != nullptr;
}

}  // namespace minispot
