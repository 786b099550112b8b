// Placing fixed nodes in blocks, and editing the edges between blocks.
#include <algorithm>
#include <numeric>

#include "base/check.h"
#include "c2/ir/graph.h"

namespace minispot::c2 {
namespace {

Node* link(Block* block, Node* previous, Node* node, Node* next) {
  ASSERT(node->block == nullptr && node->is_fixed());
  node->block = block;
  node->previous = previous;
  node->next = next;
  (previous != nullptr ? previous->next : block->first) = node;
  (next != nullptr ? next->previous : block->last) = node;
  return node;
}

// Moves `first` and all after it to the end of `to`.
void move_nodes(Node* first, Block* to) {
  Block* from = first->block;
  Node* last = from->last;
  from->last = first->previous;
  (from->last != nullptr ? from->last->next : from->first) = nullptr;
  first->previous = to->last;
  (to->last != nullptr ? to->last->next : to->first) = first;
  to->last = last;
  for (Node* node = first; node != nullptr; node = node->next) node->block = to;
}

template <typename T>
void erase_at(ArenaVector<T>& list, size_t index) {
  list.erase(list.begin() + static_cast<ptrdiff_t>(index));
}

}  // namespace

Node* Graph::append(Block* block, Node* node) { return link(block, block->last, node, nullptr); }

Node* Graph::prepend(Block* block, Node* node) { return link(block, nullptr, node, block->first); }

Node* Graph::insert_before(Node* position, Node* node) {
  return link(position->block, position->previous, node, position);
}

void Graph::unlink(Node* node) {
  Block* block = std::exchange(node->block, nullptr);
  if (node->is(Op::Phi)) {
    std::erase(block->phis, node);
    return;
  }
  (node->previous != nullptr ? node->previous->next : block->first) = node->next;
  (node->next != nullptr ? node->next->previous : block->last) = node->previous;
  node->previous = nullptr;
  node->next = nullptr;
}

Node* Graph::anchor_at(Block* block) {
  if (block->first != nullptr && block->first->is(Op::Anchor)) return block->first;
  return prepend(block, create(Op::Anchor, {}, {}));
}

std::vector<Node*> Graph::find_all(std::initializer_list<Op> ops) const {
  std::vector<Node*> found;
  for (const Block* block : blocks_) {
    for (Node* node : block->nodes()) {
      if (std::ranges::find(ops, node->op) != ops.end()) found.push_back(node);
    }
  }
  return found;
}

Block* Graph::add_block() {
  analyzed_ = false;
  return all_blocks_.emplace_back(arena_.make<Block>(arena_, block_limit_++));
}

void Graph::add_edge(Block* from, Block* to, double probability) {
  analyzed_ = false;
  from->successors.push_back(to);
  from->probabilities.push_back(probability);
  to->predecessors.push_back(from);
}

void Graph::detach_predecessor(Block* block, const Block* predecessor) {
  analyzed_ = false;
  const size_t index = block->index_of_predecessor(predecessor);
  erase_at(block->predecessors, index);
  for (Node* phi : block->phis) remove_input(phi, index);
}

void Graph::remove_edge(Block* from, size_t successor_index) {
  detach_predecessor(from->successors[successor_index], from);
  erase_at(from->successors, successor_index);
  erase_at(from->probabilities, successor_index);
  const double rest = std::accumulate(from->probabilities.begin(), from->probabilities.end(), 0.0);
  const double equal_share = 1.0 / static_cast<double>(std::max<size_t>(from->probabilities.size(), 1));
  for (double& probability : from->probabilities) probability = rest > 0 ? probability / rest : equal_share;
}

void Graph::redirect_edge(Block* from, size_t successor_index, Block* to) {
  detach_predecessor(from->successors[successor_index], from);
  from->successors[successor_index] = to;
  to->predecessors.push_back(from);
}

void Graph::end_with_goto(Block* from, Block* to) {
  append(from, create(Op::Goto, {}, {}));
  add_edge(from, to);
}

void Graph::end_with_if(Block* from, Node* condition, Block* if_true, Block* if_false, double probability_true) {
  append(from, create(Op::If, {}, {condition}));
  add_edge(from, if_true, probability_true);
  add_edge(from, if_false, 1 - probability_true);
}

void Graph::keep_only_successor(Block* block, size_t successor_index) {
  for (size_t i = block->successors.size(); i-- > 0;) {
    if (i != successor_index) remove_edge(block, i);
  }
  if (block->last->has(kEnds)) remove(block->last);
  append(block, create(Op::Goto, {}, {}));
}

void Graph::cut_from(Node* first) {
  Block* block = first->block;
  analyzed_ = false;
  for (Block* successor : block->successors) detach_predecessor(successor, block);
  block->successors.clear();
  block->probabilities.clear();
  while (!first->is_dead()) remove(block->last);
}

void Graph::move_successors(Block* from, Block* to) {
  analyzed_ = false;
  for (Block* successor : from->successors) successor->predecessors[successor->index_of_predecessor(from)] = to;
  to->successors = std::exchange(from->successors, ArenaVector<Block*>(arena_));
  to->probabilities = std::exchange(from->probabilities, ArenaVector<double>(arena_));
}

Block* Graph::split_before(Node* first) {
  Block* head = first->block;
  Block* tail = add_block();
  tail->frequency = head->frequency;
  tail->loop = head->loop;
  move_nodes(first, tail);
  move_successors(head, tail);
  return tail;
}

Block* Graph::split_edge(Block* from, size_t successor_index) {
  Block* to = from->successors[successor_index];
  Block* between = add_block();
  between->frequency = from->frequency * from->probabilities[successor_index];
  from->successors[successor_index] = between;
  to->predecessors[to->index_of_predecessor(from)] = between;
  between->predecessors.push_back(from);
  between->successors.push_back(to);
  between->probabilities.push_back(1);
  append(between, create(Op::Goto, {}, {}));
  return between;
}

void Graph::absorb_successor(Block* block) {
  Block* successor = block->successors[0];
  ASSERT(block->last->is(Op::Goto) && successor->predecessors.size() == 1);
  while (!successor->phis.empty()) replace(successor->phis.back(), successor->phis.back()->in(0));
  remove(block->last);
  move_nodes(successor->first, block);
  move_successors(successor, block);
  successor->predecessors.clear();
}

}  // namespace minispot::c2
