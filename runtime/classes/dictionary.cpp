#include "runtime/classes/dictionary.h"

#include <map>
#include <memory>
#include <mutex>
#include <unordered_map>

#include "runtime/classes/access.h"
#include "runtime/classes/class.h"
#include "runtime/classes/class_totals.h"
#include "runtime/classes/loader.h"
#include "runtime/classes/metadata_limit.h"
#include "runtime/classes/unloading.h"
#include "runtime/exceptions.h"
#include "runtime/threads/java_thread.h"

namespace minispot {
namespace {

// Loaders that must all mean one class by a name. Each of them holds the group, or one that was merged into it.
struct LoaderGroup {
  LoaderGroup& merged() { return merged_into == nullptr ? *this : merged_into->merged(); }

  Class* klass = nullptr;  // null until one of them has such a class
  size_t size = 1;
  std::shared_ptr<LoaderGroup> merged_into;
};
using GroupsByName = std::map<std::string, std::shared_ptr<LoaderGroup>, std::less<>>;

std::mutex dictionary_lock;
std::unordered_map<const Loader*, GroupsByName> groups_of_loaders;

LoaderGroup* find_group(const Loader& loader, std::string_view name) {
  const auto groups = groups_of_loaders.find(&loader);
  if (groups == groups_of_loaders.end()) return nullptr;
  const auto group = groups->second.find(name);
  return group == groups->second.end() ? nullptr : &group->second->merged();
}

std::shared_ptr<LoaderGroup> find_or_add_group(const Loader& loader, std::string_view name) {
  GroupsByName& groups = groups_of_loaders[&loader];
  const auto found = groups.find(name);
  std::shared_ptr<LoaderGroup> group =
      found != groups.end() ? found->second : groups.emplace(name, std::make_shared<LoaderGroup>()).first->second;
  while (group->merged_into != nullptr) group = group->merged_into;
  return group;
}

// The class that `loader` has under `name`, or will have to have.
Class* required_class(const Loader& loader, std::string_view name) {
  if (Class* own = loader.classes.find(name)) return own;
  const LoaderGroup* group = find_group(loader, name);
  return group != nullptr ? group->klass : nullptr;
}

bool add_constraint(const Loader& a, const Loader& b, std::string_view name) {
  const std::lock_guard guard(dictionary_lock);
  if (const Class* own = a.classes.find(name); own != nullptr && own == b.classes.find(name)) return true;
  Class* class_of_a = required_class(a, name);
  Class* class_of_b = required_class(b, name);
  if (class_of_a != nullptr && class_of_b != nullptr && class_of_a != class_of_b) return false;

  std::shared_ptr<LoaderGroup> larger = find_or_add_group(a, name);
  std::shared_ptr<LoaderGroup> smaller = find_or_add_group(b, name);
  if (larger == smaller) return true;
  if (larger->size < smaller->size) std::swap(larger, smaller);
  larger->klass = class_of_a != nullptr ? class_of_a : class_of_b;
  larger->size += smaller->size;
  smaller->merged_into = larger;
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
  HandleScope scope(thread);
  scope.keep(klass.mirror());
  require_spare_metadata(thread);
  const Class* required = nullptr;
  {
    const std::lock_guard guard(dictionary_lock);
    if (Class* earlier = loader.classes.find(klass.name)) return earlier;
    required = required_class(loader, klass.name);
    if (required == nullptr || required == &klass) {
      if (klass.loader != &loader && !klass.loader->is_builtin) loader.keep(klass.mirror());
      loader.classes.add(loader.arena, &klass);
      if (LoaderGroup* group = find_group(loader, klass.name)) group->klass = &klass;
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
  loaded_classes.add(klass);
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

void forget_dead_constraints() {
  const std::lock_guard guard(dictionary_lock);
  std::erase_if(groups_of_loaders, [](const auto& entry) { return !entry.first->roots.is_reached(); });
  for (const auto& [loader, groups] : groups_of_loaders) {
    for (const auto& [name, group] : groups) {
      Class*& klass = group->merged().klass;
      if (klass != nullptr && is_dead(*klass)) klass = nullptr;
    }
  }
}

}  // namespace minispot
