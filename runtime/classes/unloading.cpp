#include "runtime/classes/unloading.h"

#include <vector>

#include "runtime/classes/class.h"
#include "runtime/classes/dictionary.h"
#include "runtime/classes/hierarchy.h"
#include "runtime/classes/loader.h"
#include "runtime/code/assumptions.h"
#include "runtime/code/interpreter_frame.h"
#include "runtime/code/profile.h"
#include "runtime/exceptions.h"
#include "runtime/threads/collection.h"

namespace minispot {
namespace {

constexpr size_t kLeastMetadataGrowth = 48 * kMiB;
// The rest of the range is for what classes need after they are defined: profiles, links and interface tables.
constexpr size_t kMetadataLimit = kMetadataRange.size / 4 * 3;

std::atomic<uint64_t> classes_unloaded = 0;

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
    if (!klass->is_array()) classes_unloaded++;
  }
  forget_constraints_of(loader);
}

}  // namespace

Gate& unloading_gate() {
  static Gate gate;
  return gate;
}

bool has_unloadable_loaders() {
  bool found = false;
  for_each_loader([&](const Loader& loader) { found |= !loader.is_builtin; });
  return found;
}

void make_room_for_class(JavaThread& thread, size_t file_size) {
  const auto needed = [&] { return MetadataArena::total_bytes() + file_size; };
  const auto next_threshold = [&] {
    return std::min(needed() + std::max(needed(), kLeastMetadataGrowth), kMetadataLimit);
  };
  static std::atomic<size_t> threshold = next_threshold();
  if (needed() <= threshold) return;
  if (has_unloadable_loaders()) collect_for_metadata(thread);
  threshold = next_threshold();
  if (needed() > kMetadataLimit) throw_new(thread, KnownClass::OutOfMemoryError, "Metaspace");
}

bool is_dead(const Class& klass) { return klass.root_group != nullptr && !klass.root_group->is_reached(); }

void unload_dead_loaders() {
  const std::vector<Loader*> dead = unlist_dead_loaders();
  if (dead.empty()) return;
  forget_dead_assumptions();
  forget_interpreter_reference_maps();
  for_each_class([](Class& klass) {
    for (Method& method : klass.methods) forget_dead_classes_in_profile(method);
  });
  // Dead classes refer to each other, so no memory goes before all are forgotten.
  for (const Loader* loader : dead) forget_classes_of(*loader);
  for (Loader* loader : dead) free_loader(*loader);
}

uint64_t unloaded_class_count() { return classes_unloaded; }

}  // namespace minispot
