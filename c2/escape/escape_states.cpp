#include "c2/escape/escape_states.h"

#include <algorithm>

#include "c2/ir/object_layout.h"
#include "runtime/classes/class.h"
#include "runtime/classes/dispatch.h"

namespace minispot::c2 {
namespace {

bool takes_reference(const Node* node) {
  return std::ranges::any_of(node->operands(), [](const Node* it) { return it != nullptr && it->kind() == Kind::Ref; });
}

// Whether its value comes from the references that it takes, and so may be one of the sites.
bool passes_references_on(const Node* node) { return node->is(Op::Pi) || node->is(Op::Phi) || node->is(Op::Select); }

Method* target_of(const CallSite& call, int position, Class& exact) {
  if (call.dispatch == CallSite::Dispatch::Direct) return call.method;
  return position == 0 && exact.is_subtype_of(*call.method->holder) ? select_method(exact, *call.method) : nullptr;
}

}  // namespace

EscapeStates::EscapeStates(Graph& graph)
    : graph_(graph), callees_(graph.arena(), graph.heap()), named_(graph.node_limit()) {
  find_sites();
  if (sites_.empty()) return;
  std::vector<Node*> nodes;
  for (uint32_t id = 0; id < graph.node_limit(); id++) {
    Node* node = graph.node(id);
    if (node->is_dead() || node->has(kDebugInfo)) continue;
    if (takes_reference(node)) nodes.push_back(node);
    const bool is_source = node->kind() == Kind::Ref && !passes_references_on(node) && !node->type.is_null();
    if (is_source && named_[id] == 0) named_[id] = kOtherObject;
  }
  while (std::exchange(has_grown_, false)) {
    for (Node* node : nodes) visit(node);
    for (const Site& site : sites_) escape(site.contents, site.state, site.cause);
  }
}

void EscapeStates::find_sites() {
  std::vector<Node*> allocations = graph_.find_all({Op::New, Op::NewArray});
  std::ranges::stable_sort(allocations, std::greater(), [](const Node* node) { return node->block->frequency; });
  for (Node* allocation : allocations) {
    const Class* klass = allocation->in(0)->constant_class();
    if (klass == nullptr || !may_leave_heap(*klass) || sites_.size() == kMaxSites) {
      ignored_.push_back(allocation);
    } else {
      named_[allocation->id] = Sites{1} << sites_.size();
      sites_.push_back({allocation});
    }
  }
}

EscapeStates::Sites EscapeStates::named_by(const Node* value) const {
  return value != nullptr && value->kind() == Kind::Ref ? named_[value->id] : 0;
}

void EscapeStates::visit(Node* node) {
  if (passes_references_on(node)) {
    for (const Node* input : node->inputs()) add(named_[node->id], named_by(input));
  } else if (node->is_fixed()) {
    visit_fixed(node);
  } else if (node->kind() == Kind::Ref) {
    add(named_[node->id], contents_of(named_by(node->in(0))));  // LoadImmutable
  }
}

void EscapeStates::visit_fixed(Node* node) {
  switch (node->op) {
    case Op::LoadField:
    case Op::LoadElement: return add(named_[node->id], contents_of(named_by(node->in(0))));
    case Op::StoreField:
    case Op::StoreElement: return visit_store(node, node->in(0), named_by(node->inputs().back()));
    case Op::ArrayCopy:
      return visit_store(node, node->in(copy_input::kTarget), contents_of(named_by(node->in(copy_input::kSource))));
    case Op::Call: return visit_call(node);
    case Op::LoadVector:
    case Op::StoreVector:
    case Op::LoadMasked:
    case Op::StoreMasked:
    case Op::MonitorEnter:
    case Op::MonitorExit:
    case Op::Relock:
    case Op::Freeze:
    case Op::KeepAlive: return;
    // These work on the object's bytes, and keep no pointer to it. They might move the references in it.
    case Op::CallLeaf:
    case Op::LoadRaw:
    case Op::StoreRaw:
      for (const Node* operand : node->operands())
        escape(contents_of(named_by(operand)), EscapeState::GlobalEscape, node);
      if (node->is(Op::StoreRaw)) escape(named_by(node->in(2)), EscapeState::GlobalEscape, node);
      return;
    default:
      for (const Node* operand : node->operands()) escape(named_by(operand), EscapeState::GlobalEscape, node);
  }
}

void EscapeStates::visit_store(const Node* store, const Node* holder, Sites stored) {
  const Sites holders = named_by(holder);
  if ((holders & kOtherObject) != 0) escape(stored, EscapeState::GlobalEscape, store);
  for (size_t i = 0; i < sites_.size(); i++) {
    if (includes(holders, i)) add(sites_[i].contents, stored);
  }
}

void EscapeStates::visit_call(const Node* call) {
  for (int position = 0; position < std::ssize(call->operands()); position++) {
    const Sites arguments = named_by(call->in(position));
    for (size_t i = 0; i < sites_.size(); i++) {
      if (includes(arguments, i) && sites_[i].state != EscapeState::GlobalEscape) pass(call, position, i);
    }
  }
}

void EscapeStates::pass(const Node* call, int position, size_t site) {
  const Sites itself = Sites{1} << site;
  Class& klass = *sites_[site].allocation->type.klass;
  Method* target = target_of(*call->details.call, position, klass);
  if (target == nullptr) return escape(itself, EscapeState::GlobalEscape, call);
  const auto sites_in = [&](Parts parts) {
    return ((parts & kItself) != 0 ? itself : 0) | ((parts & kContents) != 0 ? closure_of(contents_of(itself)) : 0);
  };
  const ArgumentEffects effects = callees_.on({target, position, &klass});
  escape(itself, EscapeState::ArgEscape, call);
  escape(sites_in(effects.escaping), EscapeState::GlobalEscape, call);
  add(named_[call->id], sites_in(effects.returned));
}

EscapeStates::Sites EscapeStates::contents_of(Sites sites) const {
  Sites contents = 0;
  for (Sites rest = sites & ~kOtherObject; rest != 0; rest &= rest - 1)
    contents |= sites_[std::countr_zero(rest)].contents;
  return contents;
}

EscapeStates::Sites EscapeStates::closure_of(Sites sites) const {
  while ((contents_of(sites) & ~sites) != 0) sites |= contents_of(sites);
  return sites;
}

void EscapeStates::add(Sites& to, Sites more) {
  has_grown_ |= (more & ~to) != 0;
  to |= more;
}

void EscapeStates::escape(Sites sites, EscapeState state, const Node* cause) {
  for (Sites rest = sites & ~kOtherObject; rest != 0; rest &= rest - 1) {
    Site& site = sites_[std::countr_zero(rest)];
    if (site.state >= state) continue;
    site.state = state;
    site.cause = cause;
    has_grown_ = true;
  }
}

}  // namespace minispot::c2
