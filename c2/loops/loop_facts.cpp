#include "c2/loops/loop_facts.h"

#include <ranges>

namespace minispot::c2 {

bool transform_loops(Graph& graph, FunctionRef<bool(Loop&)> transform) {
  std::vector<Block*> headers;
  for (const Loop* loop : graph.loops()) headers.push_back(loop->header);
  bool changed = false;
  for (Block* header : headers | std::views::reverse) {
    graph.analyze();
    const bool is_deleted = header->first == nullptr;
    if (!is_deleted && header->is_loop_header()) changed |= transform(*header->loop);
  }
  return changed;
}

bool transform_loops_in_rounds(Compilation& compilation, int most_rounds, FunctionRef<bool(Loop&)> transform) {
  int rounds = 0;
  for (; rounds < most_rounds && transform_loops(compilation.graph, transform); rounds++) simplify(compilation);
  return rounds > 0;
}

double expected_trips(const Loop& loop) {
  const double entries = loop.preheader()->frequency;
  return entries > 0 ? loop.header->frequency / entries : 1;
}

bool any_node_in(const Loop& loop, FunctionRef<bool(const Node*)> has_property) {
  for (const Block* block : loop.blocks) {
    for (const Node* node : block->nodes()) {
      if (has_property(node)) return true;
    }
  }
  return false;
}

bool is_common_in(const Loop& loop, const Node* node) {
  constexpr double kCommon = 0.25;
  return node->block->frequency >= kCommon * loop.header->frequency;
}

bool is_dominated_by_calls(const Loop& loop) {
  return any_node_in(loop, [&](const Node* node) {
    const bool is_call = node->is(Op::Call, Op::CallRuntime, Op::CallLeaf, Op::ArrayCopy, Op::MonitorEnter);
    return is_call && is_common_in(loop, node);
  });
}

std::vector<Node*> phi_inputs(const Loop& loop, size_t edge) {
  std::vector<Node*> inputs;
  for (const Node* phi : loop.header->phis) inputs.push_back(phi->in(edge));
  return inputs;
}

}  // namespace minispot::c2
