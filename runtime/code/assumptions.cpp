#include "runtime/code/assumptions.h"

#include <algorithm>
#include <vector>

#include "base/image_data.h"
#include "runtime/classes/class.h"
#include "runtime/classes/hierarchy.h"
#include "runtime/classes/known_fields.h"
#include "runtime/classes/metadata_containers.h"
#include "runtime/classes/redefinitions.h"
#include "runtime/classes/unloading.h"
#include "runtime/code/compiled_method.h"
#include "runtime/debugging/breakpoints.h"
#include "runtime/observers.h"

namespace minispot {
namespace {

// What some code assumes of the hierarchy below each class, so that loading a class looks at few assumptions, and at
// no code unless one breaks. Under code_lock().
IN_IMAGE InMetadata<MetadataMap<const Class*, MetadataVector<Assumption>>> assumed_below;

bool is_about_hierarchy(const Assumption& assumption) { return assumption.context != nullptr; }
bool is_about_call_site(const Assumption& assumption) { return assumption.kind == Assumption::Kind::CallSiteTarget; }

bool hierarchy_agrees(const Assumption& assumption) {
  if (assumption.kind == Assumption::Kind::UniqueConcreteClass) {
    return unique_concrete_subtype(*assumption.context) == assumption.klass;
  }
  if (assumption.kind == Assumption::Kind::TargetCount)
    return receivers_by_target(*assumption.context, *assumption.declared).size() == assumption.count;
  return unique_target(*assumption.context, *assumption.declared) == assumption.target;
}

bool call_site_agrees(const Assumption& assumption, const CompiledMethod& code) {
  const Object* call_site = decode(code.object_constants[assumption.call_site]);
  return call_site->get_ref(known_fields.CallSite_target) == decode(code.object_constants[assumption.call_site_target]);
}

bool has_stale_call_site(const CompiledMethod& code) {
  auto is_stale = [&](const Assumption& one) { return is_about_call_site(one) && !call_site_agrees(one, code); };
  return code.state != CodeState::Invalid && std::ranges::any_of(code.assumptions, is_stale);
}

// Set before code that folds the site is checked and installed, and read after a new target is stored. So a change of a
// site that no code has folded, which is the usual kind, need not look at any code.
std::atomic_ref<bool> may_be_folded(const Object* call_site) {
  return call_site->atomic_at<bool>(known_fields.CallSite_mayBeFolded);
}

void for_each_folded_call_site(const CompiledMethod& code, FunctionRef<void(const Object*)> visit) {
  if (code.state == CodeState::Invalid) return;
  for (const Assumption& assumption : code.assumptions) {
    if (is_about_call_site(assumption)) visit(decode(code.object_constants[assumption.call_site]));
  }
}

bool contains(std::span<const Assumption> assumptions, const Assumption& wanted) {
  return std::find(assumptions.begin(), assumptions.end(), wanted) != assumptions.end();
}

std::vector<Assumption> assumptions_broken_by(const Class& klass) {
  std::lock_guard lock(code_lock());
  std::vector<Assumption> broken;
  auto check_below = [&](const Class* context) {
    auto entry = assumed_below->find(context);
    if (entry == assumed_below->end()) return;
    std::ranges::remove_copy_if(entry->second, std::back_inserter(broken), hierarchy_agrees);
  };
  for (const Class* super = &klass; super != nullptr; super = super->super) check_below(super);
  for (const Class* secondary : klass.secondaries()) check_below(secondary);
  return broken;
}

}  // namespace

void Assumption::for_each_class(FunctionRef<void(const Class&)> visit) const {
  if (context != nullptr) visit(*context);
  if (klass != nullptr) visit(*klass);
  if (target != nullptr) visit(*target->holder);
}

void forget_dead_assumptions() {
  const auto names_a_dead_class = [](const Assumption& assumption) {
    bool found = false;
    assumption.for_each_class([&](const Class& klass) { found |= is_dead(klass); });
    return found;
  };
  std::lock_guard lock(code_lock());
  for (auto& [context, assumptions] : *assumed_below) std::erase_if(assumptions, names_a_dead_class);
  std::erase_if(*assumed_below, [](const auto& entry) { return entry.second.empty(); });
}

bool has_stale_bytecode(const CompiledMethod& code) {
  if (code.is_portable) return is_any_class_redefined;
  const auto is_stale = [](uint32_t body) { return !from_low_address<MethodBody>(body)->is_current(); };
  return std::ranges::any_of(code.read_bodies, is_stale) || (!code.is_osr() && !code.body->is_current());
}

bool register_assumptions(const CompiledMethod& code) {
  if (has_stale_bytecode(code) || code.has_read(&is_left_to_interpreter)) return false;
  for_each_folded_call_site(code, [](const Object* call_site) { may_be_folded(call_site) = true; });
  if (has_stale_call_site(code)) return false;
  if (are_virtual_threads_observed() && contains(code.assumptions, Assumption::unobserved_threads())) return false;
  for (const Assumption& assumption : code.assumptions) {
    if (!is_about_hierarchy(assumption)) continue;
    if (!hierarchy_agrees(assumption)) return false;
    MetadataVector<Assumption>& known = (*assumed_below)[assumption.context];
    if (!contains(known, assumption)) known.push_back(assumption);
  }
  return true;
}

void invalidate_code_for_new_class(JavaThread& /*thread*/, Class& klass) {
  const std::vector<Assumption> broken = assumptions_broken_by(klass);
  if (broken.empty()) return;
  invalidate_code("a class was loaded", [&](const CompiledMethod& code) {
    return std::ranges::any_of(broken, [&](auto& one) { return contains(code.assumptions, one); });
  });
  // Only now: until the code is gone, a thread that loads another such class has to find them broken too.
  std::lock_guard lock(code_lock());
  for (const Assumption& assumption : broken) std::erase((*assumed_below)[assumption.context], assumption);
}

void virtual_threads_became_observed() {
  invalidate_code("an agent watches virtual threads", [](const CompiledMethod& code) {
    return contains(code.assumptions, Assumption::unobserved_threads());
  });
}

void call_site_target_changed(JavaThread& /*thread*/, Object* call_site) {
  if (!may_be_folded(call_site)) return;
  {
    std::lock_guard lock(code_lock());
    bool is_folded = false;
    for (const CompiledMethod* code : all_compiled_methods()) {
      for_each_folded_call_site(*code, [&](const Object* folded) { is_folded |= folded == call_site; });
    }
    may_be_folded(call_site) = is_folded;
    if (!is_folded) return;
  }
  invalidate_code("a call site's target changed", &has_stale_call_site);
}

}  // namespace minispot
