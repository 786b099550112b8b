#include "c2/escape/virtualizer.h"

#include <algorithm>

#include "base/flags.h"
#include "c2/escape/materialize.h"
#include "c2/ir/frame_state.h"
#include "c2/ir/object_layout.h"
#include "runtime/classes/class.h"

namespace minispot::c2 {
namespace {

// A longer copy between a virtual and a real array is cheaper as one call.
constexpr int64_t kMaxCopiedElements = 8;

bool is_virtual(const Node* value) { return value->is(Op::VirtualObject); }

}  // namespace

void Virtualizer::run(std::span<Node* const> nodes, VirtualHeap& heap) {
  heap_ = &heap;
  position_ = nodes.back()->block->first;
  for (Node* node : nodes) {
    plan_.define(node, nullptr, heap);
    if (!node->is_fixed()) {
      visit_floating(node);
      continue;
    }
    virtualize(node, operands_of(node)) ? plan_.remove(node) : keep(node);
    if (std::exchange(has_real_effect_, false)) heap.restart_state = nullptr;
    position_ = node->next;
  }
}

Virtualizer::Operands Virtualizer::operands_of(const Node* node) {
  Operands operands;
  for (Node* operand : node->operands()) operands.push_back(plan_.resolve(operand, *heap_));
  return operands;
}

Virtualizer::Operands Virtualizer::real_operands_of(const Node* node) {
  Operands operands;
  for (Node* operand : node->operands()) operands.push_back(make_real(operand));
  return operands;
}

Node* Virtualizer::make_real(Node* node) {
  Node* value = plan_.resolve(node, *heap_);
  if (value == nullptr || is_real(value)) return value;
  has_real_effect_ |= materialize(plan_, *heap_, value, position_);
  return plan_.resolve(node, *heap_);
}

// Pure nodes.

void Virtualizer::visit_floating(Node* node) {
  if (node->is(Op::Pi)) return;  // `resolve` looks through it
  Operands operands = operands_of(node);
  if (!are_all_real(operands)) {
    if (Node* folded = fold(node, operands)) return plan_.define(node, folded, *heap_);
    operands = real_operands_of(node);
  }
  const bool is_unchanged = std::equal(operands.begin(), operands.end(), node->inputs().begin());
  if (!is_unchanged) plan_.define(node, graph_.copy(node, operands), *heap_);
}

// Null if the node needs a real object.
Node* Virtualizer::fold(Node* node, const Operands& operands) {
  Node* first = operands[0];
  switch (node->op) {
    case Op::Equal: return are_same(first, operands[1]);
    case Op::HasType: return has_type(node, first);
    case Op::ClassOf: return is_virtual(first) ? graph_.pointer_constant(first->type.klass) : nullptr;
    case Op::ArrayLength:
      return is_virtual(first) ? graph_.int_constant(static_cast<int32_t>(contents_of(first).slots.size())) : nullptr;
    case Op::Select:
      if (!flags.PartialEscapeAnalysis) return nullptr;
      if (is_real(operands[2])) return choose(graph_, first, operands[1], operands[2], node->type);
      if (!is_real(operands[1])) return nullptr;
      return choose(graph_, graph_.negated(first), operands[2], operands[1], node->type);
    default: return nullptr;
  }
}

Node* Virtualizer::are_same(Node* a, Node* b) {
  if (a == b) return graph_.int_constant(1);
  if (b->is(Op::Choice) || is_real(a)) std::swap(a, b);
  if (a->is(Op::Choice)) {
    const Alternatives choice = alternatives_of(graph_, a);
    return either(choice.selector, are_same(choice.object, b), are_same(choice.real, b));
  }
  if (is_real(a)) return graph_.make(Op::Equal, {a, b});
  // Two boxings of one small number give one object, from the library's cache.
  const bool may_be_cached = plan_.virtual_of(a).is_box() && (is_real(b) || plan_.virtual_of(b).is_box());
  return may_be_cached && !a->type.excludes(b->type) ? nullptr : graph_.int_constant(0);
}

Node* Virtualizer::has_type(const Node* test, Node* object) {
  if (object->is(Op::Choice)) {
    const Alternatives choice = alternatives_of(graph_, object);
    return either(choice.selector, has_type(test, choice.object), has_type(test, choice.real));
  }
  Node* outcome = graph_.copy(test, {object});
  return is_real(object) || outcome->is_constant() ? outcome : nullptr;
}

// The condition that is `if_virtual` or `if_real`, by a Choice's selector. Null if one of them is.
Node* Virtualizer::either(Node* selector, Node* if_virtual, Node* if_real) {
  if (if_virtual == nullptr || if_real == nullptr) return nullptr;
  if (if_virtual == if_real) return if_real;
  if (if_virtual->is_constant() && if_real->is_constant()) {
    Node* is_real_side = picks_real(graph_, selector);
    return if_real->is_constant(1) ? is_real_side : graph_.negated(is_real_side);
  }
  return graph_.make(Op::Equal, pick(graph_, selector, if_virtual, if_real), 1);
}

// Fixed nodes.

bool Virtualizer::virtualize(Node* node, const Operands& operands) {
  switch (node->op) {
    case Op::New:
    case Op::NewArray:
    case Op::Box: return allocate(node, operands);
    case Op::LoadField:
    case Op::LoadElement: return load(node, operands);
    case Op::StoreField:
    case Op::StoreElement: return store(node, operands);
    case Op::MonitorEnter: return lock(node, operands[0]);
    case Op::MonitorExit: return unlock(node, operands[0]);
    case Op::ArrayCopy: return copy_elements(node, operands);
    case Op::Freeze: return !is_real(operands[0]);  // it is filled before the store that publishes it, if one does
    default: return false;
  }
}

void Virtualizer::keep(Node* node) {
  const Operands operands = real_operands_of(node);
  for (size_t i = 0; i < operands.size(); i++) plan_.set_input(node, i, operands[i]);
  has_real_effect_ |= node->has_side_effect();
  if (!node->has(kHasState)) return;
  Node* state = plan_.describe(node->state(), *heap_);
  plan_.set_input(node, operands.size(), state);
  note_restart_point(node, state);
}

void Virtualizer::note_restart_point(const Node* node, Node* state) {
  if (!offers_state(node)) return;
  heap_->restart_state = state;
  has_real_effect_ = false;
}

bool Virtualizer::allocate(Node* allocation, const Operands& operands) {
  const bool is_box = allocation->is(Op::Box);
  Class* klass = is_box ? allocation->payload.as<NewObject>().field->holder : operands[0]->constant_class();
  const std::optional<int64_t> length = allocation->is(Op::NewArray) ? operands[1]->integer() : 0;
  if (kept_.contains(allocation) || klass == nullptr || !may_leave_heap(*klass)) return false;
  if (!length || *length < 0 || *length > flags.EliminateAllocationArraySizeLimit) return false;

  note_restart_point(allocation, plan_.describe(allocation->state(), *heap_));
  Virtual& object = plan_.add_virtual(*klass, *length, is_box);
  object.allocation = allocation;
  object.identity->position = allocation->position;
  std::vector<Node*>& slots = heap_->objects[object.identity].slots;
  for (size_t slot = 0; slot < object.slot_count; slot++) {
    const BasicType type = klass->is_array() ? klass->element->type : object.fields[slot]->type;
    slots.push_back(is_box ? operands[0] : graph_.zero(kind_of(type)));
  }
  plan_.define(allocation, object.identity, *heap_);
  plan_.of(allocation->block).removed_allocations.push_back(allocation);
  return true;
}

// None for a real object and for a variable index. None also in dead code, where a check before it always fails.
std::optional<size_t> Virtualizer::slot_of(const Node* access, const Operands& operands) {
  if (is_real(operands[0])) return std::nullopt;
  const Virtual& object = plan_.virtual_of(alternatives_of(graph_, operands[0]).object);
  if (access->is(Op::LoadField, Op::StoreField)) {
    const auto field = std::find(object.fields.begin(), object.fields.end(), access->memory().field);
    return field == object.fields.end() ? std::nullopt : std::optional<size_t>(field - object.fields.begin());
  }
  const Class& klass = object.klass();
  if (!klass.is_array() || Location::elements(klass.element->type) != access->memory().location) return std::nullopt;
  const std::optional<int64_t> index = operands[1]->integer();
  if (!index || static_cast<size_t>(*index) >= object.slot_count) return std::nullopt;
  return *index;
}

bool Virtualizer::load(Node* node, const Operands& operands) {
  const std::optional<size_t> slot = slot_of(node, operands);
  if (!slot) return false;
  const Alternatives holder = alternatives_of(graph_, operands[0]);
  Node* value = contents_of(holder.object).slots[*slot];
  if (holder.real != nullptr && !holder.real->type.is_null()) {
    value = choose(graph_, holder.selector, value, load_from_real_side(node, operands), node->type);
  } else if (is_real(value) && says_more_than(node, value)) {
    Node* anchor = graph_.create(Op::Anchor, Type{}, {});
    plan_.insert(node, anchor);
    value = graph_.pi(value, anchor, node->type);
  }
  plan_.define(node, value, *heap_);
  return true;
}

Node* Virtualizer::load_from_real_side(Node* node, const Operands& operands) {
  const Node* real = alternatives_of(graph_, operands[0]).real;
  if (node->is(Op::LoadField) && real->constant_object() && node->in(0)->type.contains(real->type)) {
    const auto constant = graph_.heap().constant_field(*real->constant_object(), *node->memory().field);
    if (constant) return graph_.constant(*constant);
  }
  has_real_effect_ |= node->has_side_effect();
  return plan_.access_if_real(node, operands);
}

bool Virtualizer::store(Node* node, const Operands& operands) {
  const std::optional<size_t> slot = slot_of(node, operands);
  if (!slot) return false;
  const Alternatives holder = alternatives_of(graph_, operands[0]);
  if (plan_.virtual_of(holder.object).is_box()) return false;
  if (holder.real != nullptr && !holder.real->type.is_null()) return store_to_choice(node, *slot);
  contents_of(holder.object).slots[*slot] = as_stored(graph_, node->memory().type, operands.back());
  return true;
}

bool Virtualizer::store_to_choice(Node* node, size_t slot) {
  make_real(node->operands().back());
  const Operands operands = operands_of(node);
  if (is_real(operands[0])) return false;
  const Alternatives holder = alternatives_of(graph_, operands[0]);
  Node*& held = contents_of(holder.object).slots[slot];
  Node* stored = as_stored(graph_, node->memory().type, operands.back());
  // The virtual object may exist even where this reference is the real one, and then keeps its value.
  Node* is_real_side = picks_real(graph_, holder.selector);
  held = choose(graph_, is_real_side, held, stored, plan_.virtual_of(holder.object).slot_type(slot));
  plan_.access_if_real(node, operands);
  has_real_effect_ = true;
  return true;
}

bool Virtualizer::lock(Node* node, Node* object) {
  if (!flags.EliminateLocks || !is_virtual(object) || plan_.virtual_of(object).is_box()) return false;
  contents_of(object).lock_depth++;
  plan_.of(node->block).elided_locks.push_back({&plan_.virtual_of(object), node});
  return true;
}

bool Virtualizer::unlock(Node* node, Node* object) {
  if (is_real(object)) return false;
  const Alternatives locked = alternatives_of(graph_, object);
  int& depth = contents_of(locked.object).lock_depth;
  if (depth == 0) return false;
  if (locked.real != nullptr) {
    // It escaped on some paths while it was locked, and the lock is real on those.
    if (!plan_.virtual_of(locked.object).is_conditional()) return false;
    plan_.access_if_real(node, {object});
    has_real_effect_ = true;
  }
  depth--;
  return true;
}

bool Virtualizer::can_copy(Node* array, const Node* index, int64_t count) {
  if (is_real(array)) return count <= kMaxCopiedElements;
  const std::optional<int64_t> start = index->integer();
  if (!is_virtual(array) || !array->type.klass->is_array() || !start || *start < 0) return false;
  return static_cast<size_t>(*start + count) <= contents_of(array).slots.size();
}

bool Virtualizer::copy_elements(Node* copy, const Operands& operands) {
  Node* source = operands[copy_input::kSource];
  Node* source_start = operands[copy_input::kSourceStart];
  Node* target = operands[copy_input::kTarget];
  Node* target_start = operands[copy_input::kTargetStart];
  const int64_t count = operands[copy_input::kCount]->integer().value_or(-1);
  if (count < 0 || (is_real(source) && is_real(target))) return false;
  if (!can_copy(source, source_start, count) || !can_copy(target, target_start, count)) return false;
  const BasicType element = copy->memory().type;
  if (is_real(target) && element == BasicType::Reference) return false;

  const auto index = [&](Node* start, int32_t i) { return graph_.make(Op::Add, start, i); };
  const auto emit = [&](Op op, const Type& type, Inputs inputs) {
    Node* node = graph_.create(op, type, inputs, op == Op::Anchor ? Payload() : element_access(element));
    plan_.insert(copy, node);
    return node;
  };
  Node* checked = emit(Op::Anchor, Type{}, {});
  std::vector<Node*> values;
  for (int32_t i = 0; i < count; i++) {
    values.push_back(is_real(source)
                         ? emit(Op::LoadElement, Type::of(element), {source, index(source_start, i), checked})
                         : contents_of(source).slots[*source_start->integer() + i]);
  }
  for (int32_t i = 0; i < count; i++) {
    if (is_real(target)) {
      emit(Op::StoreElement, Type{}, {target, index(target_start, i), checked, values[i]});
    } else {
      contents_of(target).slots[*target_start->integer() + i] = values[i];
    }
  }
  has_real_effect_ |= is_real(target);
  return true;
}

}  // namespace minispot::c2
