#include "vm/image/training.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include "base/java_release.h"
#include "base/scratch_folder.h"
#include "vm/image/image_cache.h"
#include "vm/image/vm_library.h"
#include "vm/option_parser.h"

namespace minispot::image {
namespace {

std::string installed_recipe_path() { return fmt::format("{}/recipe-{}", training_folder(), java_release); }

// Interpreted and counted throughout, so that the recipe does not depend on timing.
Recipe train(const std::string& java_home, const ScratchFolder& scratch, const std::string& recipe) {
  const std::string log_path = scratch.path() / "log";
  const int log = open(log_path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
  const bool has_run =
      run_vm_and_wait({"-Xshare:off", "-XX:CompileThresholdScaling=1000000", "-XX:BootImageListOutput=" + recipe, "-cp",
                       training_folder(), "Training", scratch.path()},
                      java_home, log);
  close(log);
  if (!has_run) throw OptionError{"the training run has failed:\n" + read_option_file(log_path)};
  return read_recipe(recipe);
}

}  // namespace

std::string training_folder() { return vm_library_folder() + "/training"; }

Recipe renew_installed_recipe(const std::string& java_home) {
  return train(java_home, ScratchFolder(), installed_recipe_path());
}

Recipe boot_recipe(const std::string& java_home) {
  if (access(installed_recipe_path().c_str(), F_OK) == 0) return read_recipe(installed_recipe_path());
  const ScratchFolder scratch;
  return train(java_home, scratch, scratch.path() / "recipe");
}

}  // namespace minispot::image
