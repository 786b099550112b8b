#include "c2/escape/rewrite_plan.h"

#include <algorithm>

#include "c2/ir/frame_state.h"
#include "c2/ir/object_layout.h"
#include "runtime/classes/class.h"

namespace minispot::c2 {

RewritePlan::RewritePlan(Graph& graph, uint32_t node_limit, bool is_draft)
    : graph_(graph), is_draft_(is_draft), blocks_(graph.blocks().size()), replacements_(node_limit) {}

Virtual& RewritePlan::add_virtual(Class& klass, size_t length, bool is_box) {
  Node* identity = graph_.create(Op::VirtualObject, Type::exactly(&klass), {}, is_box ? MadeBy::ValueOf : MadeBy::New);
  const auto fields = klass.is_array() ? std::span<Field* const>() : instance_fields(graph_.arena(), klass);
  const Virtual object = {identity, fields, klass.is_array() ? length : fields.size()};
  return virtuals_.emplace(identity, object).first->second;
}

Node* RewritePlan::resolve(Node* node, const VirtualHeap& heap) {
  if (node == nullptr || node->id >= replacements_.size()) return node;
  if (node->is(Op::Pi)) {
    Node* value = resolve(node->in(0), heap);
    return value == node->in(0) ? node : narrow(value, node);
  }
  if (replacements_[node->id] != nullptr) return replacements_[node->id];
  const auto binding = heap.bindings.find(node);
  return binding == heap.bindings.end() ? node : binding->second;
}

Node* RewritePlan::narrow(Node* value, const Node* pi) {
  if (is_real(value)) return graph_.copy(pi, {value, pi->in(1)});
  if (!value->is(Op::Choice)) return value;
  const Alternatives choice = alternatives_of(graph_, value);
  return choice.real->type.excludes(pi->type) ? choice.object : value;
}

void RewritePlan::define(Node* node, Node* value, VirtualHeap& heap) {
  const bool is_bound = value != nullptr && !is_real(value);
  replacements_[node->id] = is_bound || value == node ? nullptr : value;
  if (is_bound) heap.bindings[node] = value;
}

Node* RewritePlan::describe(Node* state, const VirtualHeap& heap) {
  if (is_draft_ || heap.bindings.empty() || has_grown_too_large_) return state;
  std::vector<Node*> named;
  Node* mapped = map_state(graph_, state, [&](Node* value) {
    Node* resolved = resolve(value, heap);
    if (!is_real(resolved)) named.push_back(resolved);
    return resolved;
  });
  const std::vector<Node*> objects = heap.reachable_from(named);
  if (objects.empty()) return mapped;
  // Each state lists all its objects, so a long chain of them costs the square of its length.
  constexpr size_t kMostObjectsInState = 100;
  if (objects.size() > kMostObjectsInState) {
    has_grown_too_large_ = true;
    return mapped;
  }

  std::vector<Node*> inputs(mapped->inputs().begin(), mapped->inputs().end());
  for (Node* object : objects) {
    std::vector<Node*> contents = heap.objects.at(object).slots;
    contents.insert(contents.begin(), object);
    inputs.push_back(graph_.create(Op::ScalarObject, Type{}, contents));
  }
  return graph_.copy(mapped, inputs);
}

void RewritePlan::insert(Node* position, Node* node, BlockPlan::Phase phase) {
  of(position->block).edits[phase].emplace_back([=, this] { graph_.insert_before(position, node); });
}

void RewritePlan::add_phi(Block* block, Node* phi) {
  of(block).edits[BlockPlan::kAllocate].emplace_back([=, this] { graph_.place_phi(block, phi); });
}

void RewritePlan::set_input(Node* node, size_t index, Node* input) {
  if (node->in(index) == input) return;
  of(node->block).edits[BlockPlan::kRewire].emplace_back([=, this] { graph_.set_input(node, index, input); });
}

void RewritePlan::remove(Node* node) {
  of(node->block).edits[BlockPlan::kRewire].emplace_back([=, this] {
    if (Node* replacement = std::exchange(replacements_[node->id], nullptr)) graph_.replace_uses(node, replacement);
    graph_.remove(node);
  });
}

Node* RewritePlan::access_if_real(Node* access, std::vector<Node*> operands) {
  const Alternatives choice = alternatives_of(graph_, operands[0]);
  Node* anchor = graph_.create(Op::Anchor, Type{}, {});
  operands[0] = graph_.pi(choice.real, anchor, access->in(0)->type);
  Node* copy = graph_.copy(access, operands);
  Node* result = nullptr;
  if (access->kind() != Kind::Void) {
    Node* unused = graph_.zero(access->kind());
    result = graph_.create(Op::Phi, access->type.unite(unused->type), {unused, copy});
  }
  Node* condition = picks_real(graph_, choice.selector);
  constexpr double kLeastProbability = 0.01;
  const double probability =
      std::clamp(1 - virtual_of(choice.object).presence, kLeastProbability, 1 - kLeastProbability);
  of(access->block).edits[BlockPlan::kRewire].emplace_back([=, this] {
    Block* before = access->block;
    Block* after = graph_.split_before(access);
    Block* side = graph_.add_block();
    graph_.end_with_if(before, condition, side, after, probability);
    for (Node* node : {anchor, copy}) graph_.append(side, node);
    graph_.end_with_goto(side, after);
    if (result != nullptr) graph_.place_phi(after, result);
  });
  return result;
}

void RewritePlan::apply() {
  for (int phase = 0; phase < BlockPlan::kPhaseCount; phase++) {
    for (const BlockPlan& block : blocks_) {
      for (const auto& edit : block.edits[phase]) edit();
    }
  }
  for (uint32_t id = 0; id < replacements_.size(); id++) {
    if (replacements_[id] != nullptr) graph_.replace_uses(graph_.node(id), replacements_[id]);
  }
  graph_.remove_dead_nodes();
}

}  // namespace minispot::c2
