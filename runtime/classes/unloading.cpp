#include "runtime/classes/unloading.h"

#include <vector>

#include "base/log_topics.h"
#include "runtime/classes/class.h"
#include "runtime/classes/class_totals.h"
#include "runtime/classes/dictionary.h"
#include "runtime/classes/hierarchy.h"
#include "runtime/classes/loader.h"
#include "runtime/classes/metadata_limit.h"
#include "runtime/code/assumptions.h"
#include "runtime/code/interpreter_frame.h"
#include "runtime/code/profile.h"
#include "runtime/sampling/samples.h"

namespace minispot {
namespace {

std::vector<Loader*> unlist_dead_loaders() {
  std::vector<Loader*> dead;
  for (Loader** link = &boot_loader().next; *link != nullptr;) {
    if ((*link)->roots.is_reached()) {
      link = &(*link)->next;
    } else {
      dead.push_back(std::exchange(*link, (*link)->next));
    }
  }
  return dead;
}

void forget_classes_of(const Loader& loader) {
  for (Class* klass = loader.last_defined; klass != nullptr; klass = klass->previous_in_loader) {
    remove_from_hierarchy(*klass);
    klass->placement = Placement::Anywhere;
    if (klass->is_array()) continue;
    unloaded_classes.add(*klass);
    if (is_noted(LogTopic::ClassUnload)) note(LogTopic::ClassUnload, "unloading class {}", klass->java_name());
  }
}

}  // namespace

Gate& unloading_gate() {
  static Gate gate;
  return gate;
}

bool has_unloadable_loaders() {
  Loader* loader = &boot_loader();
  while (loader != nullptr && loader->is_builtin) loader = std::atomic_ref(loader->next).load();
  return loader != nullptr;
}

bool is_dead(const Class& klass) { return klass.root_group != nullptr && !klass.root_group->is_reached(); }

void unload_dead_loaders() {
  const std::vector<Loader*> dead = unlist_dead_loaders();
  if (dead.empty()) return;
  flush_samples();
  forget_dead_assumptions();
  forget_dead_constraints();
  forget_interpreter_reference_maps();
  for_each_body([](const MethodBody& body) { forget_dead_classes_in_profile(body); });
  // Dead classes refer to each other, so no memory goes before all are forgotten.
  for (const Loader* loader : dead) forget_classes_of(*loader);
  for (Loader* loader : dead) free_loader(*loader);
  note_unloading();
}

}  // namespace minispot
