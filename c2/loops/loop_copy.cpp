#include "c2/loops/loop_copy.h"

#include "c2/loops/loop_exits.h"
#include "c2/loops/loop_facts.h"

namespace minispot::c2 {

Prologue::Prologue(Graph& graph, const Loop& loop)
    : graph_(graph),
      loop_(loop),
      start_{loop.preheader(), phi_inputs(loop, Loop::kEntry)},
      end_(graph.split_before(loop.preheader()->last)) {}

void Prologue::enter_loop(const Progress& progress) {
  graph_.end_with_goto(progress.block, end_);
  for (size_t i = 0; i < progress.values.size(); i++) {
    graph_.set_input(loop_.header->phis[i], Loop::kEntry, progress.values[i]);
  }
}

Trip::Trip(LoopValues& values, const Progress& start)
    : graph_(values.graph), loop_(values.loop), substitution_(values, start.values) {
  for (const Block* block : loop_.blocks) blocks_.push_back(block == loop_.header ? start.block : graph_.add_block());
  for (const Block* block : loop_.blocks) copy_nodes(block);
  for (const Block* block : loop_.blocks) copy_edges(block);
  end_ = {copy_of(loop_.latch()), substitution_.of(phi_inputs(loop_, Loop::kBack))};
}

void Trip::copy_nodes(const Block* block) {
  if (block != loop_.header) {
    for (const Node* phi : block->phis) substitution_.set(phi, graph_.add_phi(copy_of(block), phi->type, {}));
  }
  for (const Node* node : block->nodes()) {
    if (node == loop_.latch()->last) break;
    substitution_.set(node, substitution_.append_copy(copy_of(block), node));
  }
}

void Trip::copy_edges(const Block* block) {
  if (block == loop_.latch()) return;
  for (size_t i = 0; i < block->successors.size(); i++) {
    Block* target = block->successors[i];
    const bool stays = loop_.contains(target);
    graph_.add_edge(copy_of(block), stays ? copy_of(target) : target, block->probabilities[i]);
    const size_t edge = target->index_of_predecessor(block);
    for (Node* phi : target->phis) graph_.add_input(stays ? copy_of(phi) : phi, copy_of(phi->in(edge)));
  }
}

NewLoop::NewLoop(Graph& graph, const Progress& entry, std::span<const Type> types)
    : graph_(graph), header_{graph.add_block(), {}} {
  graph.end_with_goto(entry.block, header_.block);
  for (size_t i = 0; i < types.size(); i++)
    header_.values.push_back(graph.add_phi(header_.block, types[i], {entry.values[i]}));
}

std::pair<Block*, Block*> NewLoop::repeat_while(Node* condition, double expected_trips) {
  Block* body = graph_.add_block();
  Block* exit = graph_.add_block();
  graph_.end_with_if(header_.block, condition, body, exit, expected_trips / (expected_trips + 1));
  return {body, exit};
}

void NewLoop::close(const Progress& latch) {
  graph_.end_with_goto(latch.block, header_.block);
  for (size_t i = 0; i < latch.values.size(); i++) graph_.add_input(header_.values[i], latch.values[i]);
}

std::vector<Type> phi_types(const Loop& loop) {
  std::vector<Type> types;
  for (const Node* phi : loop.header->phis) types.push_back(phi->type);
  return types;
}

bool has_room_to_copy(const Compilation& compilation, size_t size) {
  // Copying is a luxury, so it leaves much of the budget to others.
  constexpr size_t kReserve = Compilation::kNodeBudget / 2;
  constexpr size_t kNodesPerInstruction = 3;  // with its frame states
  return compilation.has_room_for(kReserve + kNodesPerInstruction * size);
}

bool prepare_to_copy(Compilation& compilation, const Loop& loop, size_t size) {
  return has_room_to_copy(compilation, size) && route_values_through_exits(compilation.graph, loop);
}

}  // namespace minispot::c2
