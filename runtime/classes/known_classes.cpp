#include "runtime/classes/known_classes.h"

#include <algorithm>
#include <atomic>

#include "base/check.h"
#include "base/image_data.h"
#include "runtime/classes/loader.h"
#include "runtime/classes/loading.h"

namespace minispot {
namespace {

#define MINISPOT_KNOWN_CLASS_NAME(id, name) name,
constexpr std::string_view kNames[] = {MINISPOT_KNOWN_CLASSES(MINISPOT_KNOWN_CLASS_NAME)};
#undef MINISPOT_KNOWN_CLASS_NAME

IN_IMAGE std::atomic<Class*> loaded[std::size(kNames)] = {};

}  // namespace

std::string_view name_of(KnownClass id) { return kNames[static_cast<int>(id)]; }

std::optional<KnownClass> known_class_named(std::string_view name) {
  const auto* found = std::ranges::find(kNames, name);
  return found != std::end(kNames) ? std::optional(static_cast<KnownClass>(found - kNames)) : std::nullopt;
}

Class* known_class(KnownClass id) {
  std::atomic<Class*>& slot = loaded[static_cast<int>(id)];
  if (slot == nullptr) {
    // Java code may have loaded it.
    if (Class* klass = find_loaded_class(boot_loader(), name_of(id))) slot = klass;
  }
  return slot;
}

Class* load_known_class(JavaThread& thread, KnownClass id) {
  if (Class* klass = known_class(id)) return klass;
  if (load_boot_class(thread, name_of(id)) == nullptr) fatal("the JDK has no class {}", name_of(id));
  return known_class(id);
}

}  // namespace minispot
