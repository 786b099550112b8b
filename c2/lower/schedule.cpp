#include "c2/lower/schedule.h"

#include <algorithm>

#include "base/check.h"
#include "c2/ir/features.h"

namespace minispot::c2 {
namespace {

// An earlier block must be rarer by more than rounding to be worth a longer life.
constexpr double kWorthHoisting = 0.9;

bool floats(const Node* node) { return node != nullptr && !node->is_fixed() && !node->is_constant(); }

// Each use repeats a test, so nothing is gained by making one early.
bool stays_at_its_uses(const Node* node) { return node->has(kCondition | kDebugInfo); }

}  // namespace

Schedule::Schedule(const Graph& graph)
    : entry_(graph.entry()),
      sinks_(is_on(Feature::Sinking)),
      facts_(graph.node_limit()),
      order_(graph.blocks().size()) {
  for (Block* block : graph.blocks()) {
    for (Node* phi : block->phis) {
      find_floating_inputs(phi);
      for (size_t i = 0; i < phi->input_count(); i++) note_use(phi->in(i), phi, block->predecessors[i]);
    }
    for (Node* node : block->nodes()) {
      find_floating_inputs(node);
      for (Node* input : node->inputs()) note_use(input, node, block);
    }
  }
  std::for_each(floating_.rbegin(), floating_.rend(), [&](Node* node) { choose_block(node); });

  std::vector<std::vector<Node*>> floating_in(order_.size());
  for (Node* node : floating_) {
    if (!node->has(kDebugInfo)) floating_in[block_of(node)->order].push_back(node);
  }
  for (Block* block : graph.blocks()) order_block(block, floating_in[block->order]);
}

// Depth first, through the inputs that `enter` accepts. Expressions can be too deep for recursion.
template <typename Enter, typename Leave>
void Schedule::walk_inputs(Node* root, Enter enter, Leave leave) {
  stack_.emplace_back(root, 0);
  while (!stack_.empty()) {
    auto& [node, next_input] = stack_.back();
    if (next_input == node->input_count()) {
      leave(node);
      stack_.pop_back();
    } else if (Node* input = node->in(next_input++); floats(input) && enter(input)) {
      stack_.emplace_back(input, 0);
    }
  }
}

void Schedule::find_floating_inputs(Node* root) {
  const auto is_new = [&](Node* node) { return !std::exchange(facts_[node->id].is_found, true); };
  walk_inputs(root, is_new, [&](Node* node) {
    if (node == root) return;
    facts_[node->id].earliest = earliest_block_of(node);
    floating_.push_back(node);
  });
}

Block* Schedule::earliest_block_of(const Node* node) const {
  Block* deepest = entry_;
  for (const Node* input : node->inputs()) {
    if (input == nullptr || input->is_constant()) continue;
    Block* available = input->is_fixed() ? input->defining_block() : facts_[input->id].earliest;
    if (available->dominator_depth > deepest->dominator_depth) deepest = available;
  }
  return deepest;
}

void Schedule::note_use(Node* value, Node* user, Block* where) {
  if (value == nullptr || value->is_constant()) return;
  Facts& facts = facts_[value->id];
  facts.block = facts.block == nullptr ? where : common_dominator(facts.block, where);
  if (user->has(kDebugInfo) || facts.user == user) return;
  facts.user = user;
  facts.user_count++;
}

void Schedule::choose_block(Node* node) {
  Facts& facts = facts_[node->id];
  GUARANTEE(facts.earliest->dominates(facts.block));
  if (!sinks_ && !stays_at_its_uses(node)) facts.block = facts.earliest;
  Block* candidate = facts.block;
  while (!stays_at_its_uses(node) && candidate != facts.earliest && candidate->loop != nullptr) {
    candidate = candidate->dominator;
    if (candidate->frequency < facts.block->frequency * kWorthHoisting) facts.block = candidate;
  }
  for (Node* input : node->inputs()) note_use(input, node, facts.block);
}

void Schedule::order_block(Block* block, std::span<Node* const> floating) {
  for (Node* node : block->nodes()) {
    if (node == block->last) {
      // What only later blocks need goes before the inputs of the branch, which can then be folded into it.
      for (Node* value : floating) {
        if (is_waiting_in(value, block) && facts_[value->id].user != node) append_with_inputs(value, block);
      }
    }
    append_with_inputs(node, block);
  }
}

void Schedule::append_with_inputs(Node* root, Block* block) {
  const auto is_waiting = [&](Node* node) { return is_waiting_in(node, block); };
  walk_inputs(root, is_waiting, [&](Node* node) {
    for (Node* next = node; next != nullptr && !facts_[next->id].is_ordered; next = ready_only_user(next, block)) {
      append(next, block);
    }
  });
}

void Schedule::append(Node* node, Block* block) {
  facts_[node->id].is_ordered = true;
  if (!node->has(kDebugInfo)) order_[block->order].push_back(node);
}

bool Schedule::is_waiting_in(const Node* node, const Block* block) const {
  if (node == nullptr || node->is_constant() || node->is(Op::Phi)) return false;
  return block_of(node) == block && !facts_[node->id].is_ordered;
}

Node* Schedule::ready_only_user(const Node* value, const Block* block) const {
  const Facts& facts = facts_[value->id];
  if (facts.user_count != 1 || value->is(Op::Parameter) || value->kind() == Kind::Void) return nullptr;
  Node* user = facts.user;
  if (!floats(user) || user->has(kCondition) || !is_waiting_in(user, block)) return nullptr;
  const auto is_waiting = [&](const Node* input) { return is_waiting_in(input, block); };
  return std::none_of(user->inputs().begin(), user->inputs().end(), is_waiting) ? user : nullptr;
}

}  // namespace minispot::c2
