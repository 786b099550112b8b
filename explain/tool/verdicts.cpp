#include "explain/tool/verdicts.h"

#include <fmt/core.h>

#include <algorithm>

#include "explain/tool/phrases.h"

namespace minispot::explain {
namespace {

using About = Question::About;

const Scope* inlined_at(const Site& site, const MethodId& method) {
  const auto scope = std::ranges::find(site.inlined, method, &Scope::method);
  return scope != site.inlined.end() ? &*scope : nullptr;
}

Verdict verdict_of(const std::set<std::string>& fates) {
  if (fates.contains("Kept")) return {"kept", fates.size() > 1 ? "some copies are removed" : ""};
  if (fates.contains("Sunk")) return {"removed", "except where it escapes"};
  return {"removed", fates.contains("OnStack") ? "on the stack" : ""};
}

bool constructs_removed_object(const Scope& scope, const MethodId& callee) {
  const auto is_removed = [&](const auto& fates) { return callee.name == fates.first + "::<init>"; };
  return scope.unlisted_fate == "Kept" && std::ranges::any_of(scope.sites, [&](const auto& site) {
           return std::ranges::any_of(site.second.fates, is_removed);
         });
}

// An allocation that the log does not mention may be in code that was left out. HotSpot also drops one in silence
// when only a removed object has held it.
Verdict on_allocation(const std::string& class_name, int bci, const Scope& scope) {
  const Verdict unlisted = scope.unlisted_fate.empty() ? Verdict() : verdict_of({std::string(scope.unlisted_fate)});
  if (const auto site = scope.sites.find(bci); site != scope.sites.end()) {
    if (site->second.fates.contains(class_name)) return verdict_of(site->second.fates.at(class_name));
    if (!is_box_or_lambda(class_name)) return {};
    return site->second.refusal.empty() ? unlisted : Verdict{"kept", "made by a call"};
  }
  const std::string constructor = class_name + "::<init>";
  bool is_made = class_name.ends_with("[]");
  for (const auto& [later, site] : std::ranges::subrange(scope.sites.upper_bound(bci), scope.sites.end())) {
    is_made |= site.refused_callee == constructor;
    for (const Scope& callee : site.inlined) {
      is_made |= callee.method.name == constructor;
      const bool takes_objects = callee.method.descriptor.find_first_of("L[") != std::string::npos;
      if (takes_objects && constructs_removed_object(scope, callee.method)) return {};
    }
  }
  return is_made && scope.reaches(bci) ? unlisted : Verdict();
}

Verdict on_call(const MethodId& callee, const Site& site) {
  if (const Scope* scope = inlined_at(site, callee)) return {"inlined", scope->is_intrinsic ? "intrinsic" : ""};
  return site.refusal.empty() ? Verdict() : Verdict{"called", site.refusal};
}

}  // namespace

Verdicts::Verdicts(const VmDecisions& vm) : vm_(vm) {
  std::map<int, const Scope*, std::greater<>> roots;
  for (const auto& [method, entries] : vm.code) {
    for (const auto& [entry, code] : entries) roots[code.id] = &code.root;
  }
  for (const auto& [id, root] : roots) index(*root, {});
}

void Verdicts::index(const Scope& scope, const Path& callers) {
  for (const auto& [bci, site] : scope.sites) {
    Path outward = {{scope.method, bci}};
    outward.insert(outward.end(), callers.begin(), callers.end());
    // Glue is compiled on its own too, but the other VM has no name for it.
    if (is_glue(scope.method.name)) outward.clear();
    for (const Scope& callee : site.inlined) {
      inlined_copies_[callee.method].push_back(&callee);
      index(callee, outward);
    }
    if (outward.empty()) continue;
    for (const auto& [name, fates] : site.fates) questions_.push_back({About::Allocation, {name, ""}, outward});
    if (site.is_lock_removed) questions_.push_back({About::Lock, {}, outward});
    if (!is_own_code(scope.method.name)) continue;
    for (const Scope& callee : site.inlined) questions_.push_back({About::Call, callee.method, outward});
  }
}

Verdict Verdicts::on(const Question& question) const {
  const MethodId& outermost = question.outward.back().method;
  const auto copies = inlined_copies_.find(outermost);
  if (vm_.code.contains(outermost) || copies == inlined_copies_.end()) return in_own_code(question);
  for (const Scope* copy : copies->second) {
    if (Verdict verdict = follow(question, question.outward, *copy); verdict.is_known()) return verdict;
  }
  return {};
}

Verdict Verdicts::follow_call(const Question& question, std::span<const Step> outward) const {
  const MethodId& method = outward.back().method;
  if (const auto entries = vm_.code.find(method); entries != vm_.code.end()) {
    for (const auto& [entry, code] : entries->second) {
      if (Verdict verdict = follow(question, outward, code.root); verdict.is_known()) return verdict;
    }
    return {};
  }
  const bool is_code_untold = vm_.tiers.contains(method) ? vm_.tiers.at(method) == kC2Tier
                                                         : !vm_.knows_library_tiers && !is_own_code(method.name);
  if (is_code_untold || !vm_.is_complete) return {};
  if (outward.size() > 1) return follow_call(question, outward.first(outward.size() - 1));
  return question.about == About::Call ? Verdict() : Verdict{"kept", "not compiled by C2"};
}

Verdict Verdicts::follow(const Question& question, std::span<const Step> outward, const Scope& scope) const {
  const int bci = outward.back().bci;
  const Site nothing;
  const Site& site = scope.sites.contains(bci) ? scope.sites.at(bci) : nothing;
  if (scope.is_intrinsic) return {};
  if (outward.size() > 1) {
    const std::span<const Step> rest = outward.first(outward.size() - 1);
    const Scope* callee = inlined_at(site, rest.back().method);
    if (callee == nullptr) return site.refusal.empty() ? Verdict() : follow_call(question, rest);
    const Verdict verdict = follow(question, rest, *callee);
    return verdict.word == "kept" && constructs_removed_object(scope, callee->method) ? Verdict() : verdict;
  }
  if (question.about == About::Call) return on_call(question.subject, site);
  if (question.about == About::Allocation) return on_allocation(question.subject.name, bci, scope);
  if (site.is_lock_removed) return {"removed"};
  return scope.reaches(bci) ? Verdict{"kept"} : Verdict();
}

Verdict Verdicts::on_tier(const MethodId& method) const {
  const int tier = vm_.tiers.contains(method) ? vm_.tiers.at(method) : 0;
  if (tier == kC2Tier) return {"C2"};
  if (inlined_copies_.contains(method)) return {"C2", "inlined"};
  if (!vm_.is_complete) return {};
  return tier == 0 ? Verdict{"not compiled"} : Verdict{"C1", fmt::format("tier {}", tier)};
}

}  // namespace minispot::explain
