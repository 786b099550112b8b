#include "runtime/classes/dictionary.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <vector>

#include "classfile/descriptor.h"
#include "runtime/classes/access.h"
#include "runtime/classes/class.h"
#include "runtime/classes/loader.h"
#include "runtime/exceptions.h"

namespace minispot {
namespace {

// Loaders that must all mean one class by a name.
using LoaderGroup = std::vector<const Loader*>;

std::mutex dictionary_lock;
std::map<std::string, std::vector<LoaderGroup>, std::less<>> constraints;

LoaderGroup* group_with(std::vector<LoaderGroup>& groups, const Loader& loader) {
  for (LoaderGroup& group : groups) {
    if (std::find(group.begin(), group.end(), &loader) != group.end()) return &group;
  }
  return nullptr;
}

// The class that `loader` has under `name`, or will have to have.
Class* required_class(const Loader& loader, std::string_view name) {
  if (Class* own = loader.classes.find(name)) return own;
  const auto groups = constraints.find(name);
  const LoaderGroup* group = groups == constraints.end() ? nullptr : group_with(groups->second, loader);
  if (group == nullptr) return nullptr;
  for (const Loader* member : *group) {
    if (Class* klass = member->classes.find(name)) return klass;
  }
  return nullptr;
}

bool add_constraint(const Loader& a, const Loader& b, std::string_view name) {
  const std::lock_guard guard(dictionary_lock);
  const Class* class_of_a = required_class(a, name);
  const Class* class_of_b = required_class(b, name);
  if (class_of_a != nullptr && class_of_b != nullptr) return class_of_a == class_of_b;

  std::vector<LoaderGroup>& groups = constraints[std::string(name)];
  for (const Loader* loader : {&a, &b}) {
    if (group_with(groups, *loader) == nullptr) groups.push_back({loader});
  }
  LoaderGroup* kept = group_with(groups, a);
  LoaderGroup* merged = group_with(groups, b);
  if (kept != merged) {
    kept->insert(kept->end(), merged->begin(), merged->end());
    groups.erase(groups.begin() + (merged - groups.data()));
  }
  return true;
}

// The first class in `descriptor` that two loaders might see differently and that `holds` is false for.
std::string_view find_offender(std::string_view descriptor, FunctionRef<bool(std::string_view)> holds) {
  for (size_t start = descriptor.find('L'); start != std::string_view::npos; start = descriptor.find('L')) {
    const size_t end = descriptor.find(';', start);
    const std::string_view name = descriptor.substr(start + 1, end - start - 1);
    // Only the JDK's own loaders may define classes in java.*.
    if (!name.starts_with("java/") && !holds(name)) return name;
    descriptor.remove_prefix(end);
  }
  return {};
}

}  // namespace

Class* record_class(JavaThread& thread, Loader& loader, Class& klass) {
  const Class* required = nullptr;
  {
    const std::lock_guard guard(dictionary_lock);
    if (Class* earlier = loader.classes.find(klass.name)) return earlier;
    required = required_class(loader, klass.name);
    if (required == nullptr || required == &klass) {
      if (klass.loader != &loader && !klass.loader->is_builtin) loader.keep(klass.mirror());
      loader.classes.add(loader.arena, &klass);
      return &klass;
    }
  }
  throw_formatted(thread, KnownClass::LinkageError,
                  "loader constraint violation: loader {} wants to load class {}. A different class with the same name "
                  "was previously loaded by {}. ({})",
                  describe(loader), klass.java_name(), describe(*required->loader),
                  describe_origin_and_parent(*required));
}

void list_defined_class(Class& klass) {
  const std::lock_guard guard(dictionary_lock);
  klass.previous_in_loader = klass.loader->last_defined;
  std::atomic_ref(klass.loader->last_defined).store(&klass);
}

std::string_view constrain_loaders(Loader& a, Loader& b, std::string_view descriptor) {
  if (&a.resolver() == &b.resolver()) return {};
  return find_offender(descriptor,
                       [&](std::string_view name) { return add_constraint(a.resolver(), b.resolver(), name); });
}

bool loaders_agree(Loader& a, Loader& b, std::string_view descriptor) {
  const auto is_shared = [&](std::string_view name) {
    const std::lock_guard guard(dictionary_lock);
    const Class* klass = required_class(a.resolver(), name);
    return klass != nullptr && klass == required_class(b.resolver(), name);
  };
  return &a.resolver() == &b.resolver() || find_offender(descriptor, is_shared).empty();
}

void forget_constraints_of(const Loader& loader) {
  const std::lock_guard guard(dictionary_lock);
  for (auto& [name, groups] : constraints) {
    for (LoaderGroup& group : groups) std::erase(group, &loader);
    std::erase_if(groups, [](const LoaderGroup& group) { return group.size() < 2; });
  }
  std::erase_if(constraints, [](const auto& entry) { return entry.second.empty(); });
}

}  // namespace minispot
