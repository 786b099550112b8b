#include "vm/image/application_cache.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>

#include "base/flags.h"
#include "base/text.h"
#include "base/warning.h"
#include "vm/image/application_classes.h"
#include "vm/image/class_path_facts.h"
#include "vm/image/image_cache.h"
#include "vm/image/recipe.h"

namespace minispot::image {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxCandidates = 8;
// A run that had to load this many classes has found a use of the program that the cache does not serve.
constexpr size_t kClassesWorthRefilling = 100;

std::string cache_in_use;
bool is_cache_refused = false;

size_t hash_of(const std::string& text) { return std::hash<std::string>{}(text); }

// Shared by the caches of one main class, module or jar, wherever its files are.
std::string family_prefix(const VmOptions& options, const std::string& key) {
  const std::string* command = options.find_property("sun.java.command");
  const std::string main = command != nullptr ? fs::path(split(*command, ' ').front()).filename() : "";
  return fmt::format("app-{:016x}-", hash_of(key + " " + main));
}

std::string own_path(const VmOptions& options, const std::string& key) {
  const size_t class_path = hash_of(join(ClassPathFacts(options).entries(), ":"));
  return fmt::format("{}/{}{:016x}.image", cache_folder(), family_prefix(options, key), class_path);
}

std::vector<std::string> assembler_arguments(const VmOptions& options, const std::string& output,
                                             const std::string& recipe) {
  std::vector<std::string> arguments = {"-Xshare:dump", "-XX:AOTCacheOutput=" + output,
                                        "-XX:AOTConfiguration=" + recipe,
                                        "-Djava.class.path=" + join(ClassPathFacts(options).entries(), ":")};
  if (const std::string* module = options.main_module()) {
    arguments.push_back(fmt::format("-D{}={}", kMainModuleProperty, *module));
  }
  if (!flags.RestrictContended) arguments.emplace_back("-XX:-RestrictContended");
  return arguments;
}

void fill_named_cache(const VmOptions& options) {
  const std::string& output = flags.AOTCacheOutput;
  const std::string recipe = fmt::format("{}.{}.recipe", output, getpid());
  if (!record_recipe(recipe, RecipeScope::Application)) {
    warn("cannot write {}: {}", output, std::strerror(errno));
  } else {
    run_vm_and_wait(assembler_arguments(options, output, recipe), options.java_home, STDERR_FILENO);
  }
  unlink(recipe.c_str());
}

// The recipe stays beside the cache, so that a refill adds to what earlier runs needed.
void fill_automatic_cache(const VmOptions& options, const std::string& key) {
  // Such a run loads all its classes, and a new cache would not suit it either.
  if (is_cache_refused) return;
  const bool is_refill = !cache_in_use.empty();
  // A run that has loaded no class of its own, such as -version, has nothing to keep.
  if (classes_missed_by_cache() < (is_refill ? kClassesWorthRefilling : 1)) return;
  const std::string path = is_refill ? cache_in_use : own_path(options, key);
  const AssemblyLock lock(path);
  if (!lock.is_held()) return;
  const std::string recipe = path + ".recipe";
  if (!is_refill) unlink(recipe.c_str());
  if (!record_recipe(recipe, RecipeScope::Application)) return;
  run_vm_and_wait(assembler_arguments(options, path, recipe), options.java_home, lock.log());
  trim_cache_folder("app-", flags.AutoCacheSize);
}

}  // namespace

std::vector<std::string> application_cache_candidates(const VmOptions& options, const std::string& key) {
  if (!flags.AOTCache.empty()) return {flags.AOTCache};
  if (!flags.AutoCache || cache_folder().empty()) return {};
  std::vector<std::string> paths = {own_path(options, key)};
  for (CachedFile& file : cached_files(family_prefix(options, key))) {
    if (paths.size() < kMaxCandidates && file.path.ends_with(".image") && file.path != paths.front()) {
      paths.push_back(std::move(file.path));
    }
  }
  return paths;
}

void note_application_cache_in_use(const std::string& path) {
  cache_in_use = path;
  // The folder is trimmed from the file that was used longest ago.
  if (flags.AOTCache.empty()) utimensat(AT_FDCWD, path.c_str(), nullptr, 0);
}

void note_application_cache_refused() { is_cache_refused = true; }

void prepare_to_fill_application_cache() {
  const bool needs_automatic_cache = flags.AutoCache && flags.AOTCache.empty() && cache_in_use.empty();
  // Only a run that expects to fill a cache has milliseconds to spare.
  if (!flags.AOTCacheOutput.empty() || (needs_automatic_cache && !is_cache_refused)) {
    ClassPathWrites::start_at_next_tick();
  } else {
    ClassPathWrites::start_now();
  }
}

void fill_application_cache(const VmOptions& options, const std::string& key) {
  if (!flags.AOTCacheOutput.empty()) return fill_named_cache(options);
  if (flags.AutoCache && flags.AOTCache.empty() && !cache_folder().empty()) fill_automatic_cache(options, key);
}

}  // namespace minispot::image
