#include "runtime/classes/builtin_loaders.h"

#include <mutex>
#include <unordered_set>

namespace minispot {
namespace {

struct Definitions {
  std::mutex lock;
  std::unordered_set<const Class*> by_program;
  size_t found_by_loaders = 0;
};

// Never destroyed: daemons may still load classes while the process exits.
Definitions& definitions() {
  static auto* const all = new Definitions;
  return *all;
}

}  // namespace

void note_builtin_definition(const Class& klass, std::string_view source) {
  const std::lock_guard guard(definitions().lock);
  if (source.starts_with("file:") || source.starts_with("jrt:")) {
    definitions().found_by_loaders++;
  } else {
    definitions().by_program.insert(&klass);
  }
}

bool was_defined_by_program(const Class& klass) {
  const std::lock_guard guard(definitions().lock);
  return definitions().by_program.contains(&klass);
}

size_t classes_found_by_builtin_loaders() {
  const std::lock_guard guard(definitions().lock);
  return definitions().found_by_loaders;
}

}  // namespace minispot
