#include "explain/tool/vm_decisions.h"

#include <algorithm>
#include <ranges>

#include "explain/tool/phrases.h"

namespace minispot::explain {
namespace {

constexpr std::string_view kLambdaMark = "$$Lambda";
const std::set<std::string_view> kBoxes = {"java.lang.Byte",    "java.lang.Character", "java.lang.Short",
                                           "java.lang.Integer", "java.lang.Long",      "java.lang.Float",
                                           "java.lang.Double"};

bool has_scope(const MethodId& method) { return !is_glue(method.name) && !is_boxing(method); }

Scope& scope_in(Scope& caller, int bci, const MethodId& method) {
  Site& site = caller.sites[bci];
  const auto known = std::ranges::find(site.inlined, method, &Scope::method);
  return known != site.inlined.end() ? *known : site.inlined.emplace_back(Scope{method, caller.unlisted_fate});
}

// The innermost scope on the path, and its bytecode.
std::pair<Scope*, int> end_of(const Path& path, Scope& root) {
  std::pair<Scope*, int> end(&root, path.front().bci);
  for (const Step& step : path | std::views::drop(1)) {
    if (has_scope(step.method)) end = {&scope_in(*end.first, end.second, step.method), step.bci};
  }
  return end;
}

Step step_at(const Place& place) { return {{place.method, place.descriptor}, place.bci}; }

Path path_to(const Place& place, const CallerPlaces& callers) {
  Path path;
  for (const Place& caller : callers | std::views::reverse) path.push_back(step_at(caller));
  path.push_back(step_at(place));
  return path;
}

Scope root_of(const MethodId& method, const Decisions& decisions, const RunLog& log) {
  // The log has every allocation that is left in the code.
  Scope root{method, log.flag("DoEscapeAnalysis") != 0 ? "Eliminated" : ""};
  for (const Call& call : decisions.calls) {
    Path path;
    std::ranges::transform(call.path, std::back_inserter(path), step_at);
    if (call.inlined) root.add_inlined(path, {call.callee, call.descriptor}, call.reason == "(intrinsic)");
    if (!call.inlined) root.add_refusal(path, call.callee, call.reason);
  }
  for (const Allocation& each : decisions.allocations) {
    root.add_allocation(path_to(each.place, each.callers), each.class_name, each.fate);
  }
  for (const PlacedReason& lock : decisions.locks)
    root.site_at(path_to(lock.place, lock.callers)).is_lock_removed = true;
  return root;
}

}  // namespace

bool is_boxing(const MethodId& method) {
  const bool takes_a_primitive = method.descriptor.find(')') == 2;
  return takes_a_primitive && method.name.ends_with("::valueOf") &&
         kBoxes.contains(std::string_view(method.name).substr(0, method.name.find(':')));
}

bool is_box_or_lambda(const std::string& class_name) {
  return kBoxes.contains(class_name) || class_name.ends_with(kLambdaMark);
}

Site& Scope::site_at(const Path& path) {
  const auto [scope, bci] = end_of(path, *this);
  return scope->sites[bci];
}

void Scope::add_inlined(const Path& path, const MethodId& callee, bool as_intrinsic) {
  const auto [scope, bci] = end_of(path, *this);
  scope->sites.try_emplace(bci);
  if (has_scope(callee)) scope_in(*scope, bci, callee).is_intrinsic = as_intrinsic;
}

void Scope::add_refusal(const Path& path, const std::string& callee, const std::string& reason) {
  Site& site = site_at(path);
  site.refused_callee = callee;
  site.refusal = reason;
}

void Scope::add_allocation(const Path& path, const std::string& class_name, const std::string& fate) {
  // The rest of the name of a lambda's class differs between runs.
  const size_t mark = class_name.find(kLambdaMark);
  site_at(path).fates[class_name.substr(0, mark == std::string::npos ? mark : mark + kLambdaMark.size())].insert(fate);
}

void Scope::note_reached(const Path& path, bool is_reached) {
  if (has_scope(path.back().method)) end_of(path, *this).first->is_reached_from[path.back().bci] |= is_reached;
}

bool Scope::reaches(int bci) const {
  const auto next = is_reached_from.upper_bound(bci);
  return next == is_reached_from.begin() || std::prev(next)->second;
}

void VmDecisions::add_code(int osr_bci, OptimizedCode added) {
  OptimizedCode& latest = code[added.root.method][osr_bci];
  if (added.id > latest.id) latest = std::move(added);
}

VmDecisions decisions_in(const RunLog& log) {
  VmDecisions vm;
  for (const auto& [id, compilation] : log.compilations()) {
    if (!compilation.is_installed()) continue;
    const MethodId method{compilation.method->name, compilation.method->descriptor};
    vm.note_tier(method, compilation.tier);
    if (compilation.tier != kC2Tier && compilation.deoptimizations == 0) continue;
    const Decisions decisions = log.read_decisions(compilation);
    if (compilation.tier == kC2Tier) vm.add_code(compilation.osr_bci, {id, root_of(method, decisions, log)});
    for (const Deoptimization& each : decisions.deoptimizations) {
      vm.deoptimizations.emplace_back(path_to(each.trap.place, each.trap.callers), each.trap.reason);
    }
  }
  vm.deoptimization_count = std::ssize(log.deoptimizations());
  vm.knows_library_tiers = false;  // The boot image has code.
  vm.is_complete = log.facts().has_ended;
  if (vm.is_complete) vm.milliseconds = log.facts().duration;
  if (vm.is_complete && !log.profile().is_empty()) vm.bytes = log.profile().total().bytes;
  return vm;
}

}  // namespace minispot::explain
