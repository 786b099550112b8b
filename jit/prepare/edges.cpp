// Shapes the control flow for the register allocator, which puts the moves of an edge at the end of its source. That
// takes a source with one successor, so an edge from a branch to a merge gets a block of its own.
//
//     A: Branch t, B, C                 A: Branch t, B, E
//     B: Jump C                 =>      B: Jump C
//                                       E: Jump C
//
// Leaves: only reachable blocks, and a Jump at the end of each predecessor of a merge.
#include <algorithm>

#include "base/check.h"
#include "jit/prepare/prepare.h"

namespace minispot::lir {
namespace {

// An edge that takes this share of a branch gets its block right after the branch; other such blocks go last.
constexpr double kLikelyEdgeShare = 0.55;
// The share that is left for such edges even if the frequencies do not add up.
constexpr double kLeastEdgeShare = 1e-4;

std::span<Block*> reverse_postorder(Graph& graph) {
  struct Visit {
    Block* block;
    size_t successors_left;
  };
  std::span<Block*> order = graph.arena.make_array<Block*>(graph.block_count);
  std::span<bool> seen = graph.arena.make_array<bool>(graph.block_count);
  size_t first = order.size();
  ArenaVector<Visit> stack(graph.arena);
  auto enter = [&](Block* block) {
    ASSERT(block->last != nullptr && has_any(block->last->op, Ends));
    seen[block->id] = true;
    stack.push_back({block, block->successors.size()});
  };
  enter(graph.blocks.front());
  while (!stack.empty()) {
    Visit& visit = stack.back();
    if (visit.successors_left == 0) {
      order[--first] = visit.block;
      stack.pop_back();
    } else if (Block* successor = visit.block->successors[--visit.successors_left]; !seen[successor->id]) {
      enter(successor);
    }
  }
  return order.subspan(first);
}

void remove_unreachable_blocks(Graph& graph, std::span<Block*> reachable) {
  std::span<bool> is_reachable = graph.arena.make_array<bool>(graph.block_count);
  for (Block* block : reachable) is_reachable[block->id] = true;
  std::erase_if(graph.blocks, [&](Block* block) { return !is_reachable[block->id]; });
  for (Block* block : graph.blocks) {
    size_t kept = 0;
    for (size_t edge = 0; edge < block->predecessors.size(); edge++) {
      if (!is_reachable[block->predecessors[edge]->id]) continue;
      for (Instruction* phi : block->phis) phi->inputs[kept] = phi->inputs[edge];
      block->predecessors[kept++] = block->predecessors[edge];
    }
    block->predecessors.resize(kept);
    for (Instruction* phi : block->phis) phi->inputs = phi->inputs.first(kept);
  }
}

// Blocks have frequencies and edges do not, so this shares out what the source's other successors leave.
double shared_edge_frequency(const Block& source) {
  double rest = source.frequency;
  int sharers = 0;
  for (const Block* successor : source.successors) {
    if (successor->predecessors.size() == 1) {
      rest -= successor->frequency;
    } else {
      sharers++;
    }
  }
  return std::max(rest, source.frequency * kLeastEdgeShare) / std::max(sharers, 1);
}

Block* split_edge(Graph& graph, Block* source, Block*& target, double frequency) {
  Block* middle = graph.make_block(std::min(frequency, target->frequency));
  middle->append(graph.make(Op::Jump, Type::Void, {}));
  middle->predecessors.push_back(source);
  middle->successors.push_back(target);
  *std::find(target->predecessors.begin(), target->predecessors.end(), source) = middle;
  target = middle;
  return middle;
}

// Returns whether any edge was split.
bool split_critical_edges(Graph& graph) {
  ArenaVector<Block*> layout(graph.arena);
  ArenaVector<Block*> out_of_line(graph.arena);
  layout.reserve(graph.blocks.size());
  for (size_t i = 0; i < graph.blocks.size(); i++) {
    Block* source = graph.blocks[i];
    layout.push_back(source);
    if (source->last->is(Op::Jump)) continue;
    Block* next = i + 1 < graph.blocks.size() ? graph.blocks[i + 1] : nullptr;
    double frequency = shared_edge_frequency(*source);
    Block* falls_into = nullptr;
    for (Block*& target : source->successors) {
      if (target->predecessors.size() == 1) continue;
      bool is_next = target == next;
      Block* middle = split_edge(graph, source, target, frequency);
      if (is_next) {
        falls_into = middle;
      } else {
        bool is_likely = middle->frequency > source->frequency * kLikelyEdgeShare;
        (is_likely && source->last->is(Op::Branch) ? layout : out_of_line).push_back(middle);
      }
    }
    if (falls_into != nullptr) layout.push_back(falls_into);
  }
  layout.insert(layout.end(), out_of_line.begin(), out_of_line.end());
  bool has_split = layout.size() != graph.blocks.size();
  graph.blocks = std::move(layout);
  return has_split;
}

}  // namespace

std::span<Block*> normalize_edges(Graph& graph) {
  std::span<Block*> order = reverse_postorder(graph);
  if (order.size() != graph.blocks.size()) remove_unreachable_blocks(graph, order);
  return split_critical_edges(graph) ? reverse_postorder(graph) : order;
}

void move_cold_blocks_last(Graph& graph, double frequency) {
  std::stable_partition(graph.blocks.begin() + 1, graph.blocks.end(),
                        [&](const Block* block) { return block->frequency >= frequency; });
}

}  // namespace minispot::lir
