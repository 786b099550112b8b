#include "c2/escape/escape_states.h"

#include <algorithm>

#include "c2/ir/frame_state.h"
#include "c2/ir/object_layout.h"
#include "runtime/classes/class.h"
#include "runtime/classes/dispatch.h"
#include "runtime/classes/hierarchy.h"

namespace minispot::c2 {
namespace {

bool takes_reference(const Node* node) {
  return std::ranges::any_of(node->operands(), [](const Node* it) { return it != nullptr && it->kind() == Kind::Ref; });
}

// Whether its value comes from the references that it takes, and so may be one of the sites.
bool passes_references_on(const Node* node) { return node->is(Op::Pi, Op::Phi, Op::Select); }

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
  assume_targets();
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
  const auto sites_in = [&](Parts parts) {
    return ((parts & kItself) != 0 ? itself : 0) | ((parts & kContents) != 0 ? closure_of(contents_of(itself)) : 0);
  };
  const ArgumentEffects effects = effects_of(call, position, site);
  escape(itself, EscapeState::ArgEscape, call);
  escape(sites_in(effects.escaping), EscapeState::GlobalEscape, call);
  add(named_[call->id], sites_in(effects.returned));
}

ArgumentEffects EscapeStates::effects_of(const Node* call, int position, size_t site) {
  Method& method = *call->call_site().method;
  Class& klass = *sites_[site].allocation->type.klass;
  if (call->call_site().dispatch == CallSite::Dispatch::Direct) return callees_.on({&method, position, &klass});
  if (position == 0)
    return klass.is_subtype_of(*method.holder) ? callees_.on({select_method(klass, method), 0, &klass})
                                               : kUnknownEffects;

  const auto effects_in = [&](Class& receiver) {
    return callees_.on({select_method(receiver, method), position, &klass});
  };
  // The classes that the profile has seen are much quicker to ask than all that are loaded.
  const FrameState frame(call->state());
  const SeenClasses profiled = frame.profile().receivers_at(frame.bci());
  for (const SeenClasses::Row& seen : profiled.rows) {
    if (seen.klass->is_subtype_of(call->call_site().required_class()) && effects_in(*seen.klass) == kUnknownEffects)
      return kUnknownEffects;
  }
  VirtualTargets& targets = targets_of(call);
  targets.passed |= Sites{1} << site;
  ArgumentEffects effects = targets.receivers.empty() ? kUnknownEffects : ArgumentEffects{};
  for (Class* receiver : targets.receivers) {
    if ((effects.escaping & kItself) == 0) effects |= effects_in(*receiver);
  }
  return effects;
}

EscapeStates::VirtualTargets& EscapeStates::targets_of(const Node* call) {
  const CallSite& site = call->call_site();
  Class& context = site.required_class();
  const auto [entry, is_new] = virtual_targets_.try_emplace({&context, site.method});
  VirtualTargets& targets = entry->second;
  if (is_new) {
    targets.receivers = receivers_by_target(context, *site.method);
    targets.assumption = Assumption::target_count(context, *site.method, targets.receivers.size());
  }
  return targets;
}

// Only where an object has gained by them.
void EscapeStates::assume_targets() {
  Sites unshared = 0;
  for (size_t i = 0; i < sites_.size(); i++)
    unshared |= sites_[i].state != EscapeState::GlobalEscape ? Sites{1} << i : 0;
  for (const auto& [call, targets] : virtual_targets_) {
    if ((targets.passed & unshared) == 0) continue;
    graph_.assume(targets.assumption);
    for (const Class* receiver : targets.receivers) graph_.heap().depend_on(*receiver);
  }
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
