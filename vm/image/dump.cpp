#include "vm/image/dump.h"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <filesystem>

#include "base/flags.h"
#include "base/print.h"
#include "base/sizes.h"
#include "base/warning.h"
#include "jdk/java_objects.h"
#include "jdk/release/late_readers.h"
#include "runtime/classes/initialization.h"
#include "vm/boot.h"
#include "vm/image/application_cache.h"
#include "vm/image/application_classes.h"
#include "vm/image/assembly.h"
#include "vm/image/image_cache.h"
#include "vm/image/image_fit.h"
#include "vm/image/native_addresses.h"
#include "vm/image/process_watch.h"
#include "vm/image/restore_list.h"
#include "vm/image/training.h"
#include "vm/option_parser.h"
#include "vm/tiering.h"

namespace minispot::image {
namespace {

// A rehearsal is a copy of the process without the collector's threads, so nothing may be collected before the end.
constexpr size_t kHeapForDump = 1 * kGiB;

bool dumps_application() { return !flags.AOTCacheOutput.empty(); }

[[noreturn]] void fail_to_dump(std::string_view why) {
  print_to(stderr, "Error: cannot make the {}: {}\n", dumps_application() ? "application cache" : "boot image", why);
  std::_Exit(EXIT_FAILURE);
}

Recipe recipe_from(Recipe (*read)(const std::string&), const std::string& source) {
  try {
    return read(source);
  } catch (const OptionError& error) {
    fail_to_dump(error.message);
  } catch (const std::system_error& error) {
    fail_to_dump(error.what());
  }
}

// On `java` the search for the main class has opened it, so the program is too late for the properties of jars.
bool starts_with_jar(const VmOptions& options, const ClassPathFacts& facts) {
  return options.main_module() == nullptr && std::filesystem::is_regular_file(facts.entries().front());
}

// Returns what it has added.
Recipe assemble_application(JavaThread& thread, ClassPathFacts& facts) {
  Recipe recipe = flags.AOTCompileAll ? recipe_of_class_path(thread) : recipe_from(read_recipe, flags.AOTConfiguration);
  assemble_classes(thread, recipe);
  assemble_application_classes(thread, recipe, facts);
  initialize_codeless_classes(thread, recipe);
  if (flags.AOTCompileAll) list_all_methods(thread, recipe);
  assemble_application_links(thread, recipe);
  adopt_lambda_classes();
  return recipe;
}

}  // namespace

void record_run_if_asked() {
  const VmOptions& options = vm_options();
  if (flags.AutoCache || !flags.AOTCacheOutput.empty()) {
    const std::string objection = flags.UseSharedSpaces ? objection_to(options) : "-Xshare:off is given";
    if (objection.empty()) {
      fill_application_cache(options, application_key(options));
    } else if (!flags.AOTCacheOutput.empty()) {
      warn("{} is not written, since {}", flags.AOTCacheOutput, objection);
    }
  }
  if (flags.BootImageListOutput.empty() || record_recipe(flags.BootImageListOutput, RecipeScope::Boot)) return;
  warn("cannot write {}: {}", flags.BootImageListOutput, std::strerror(errno));
}

void configure_for_dump(const VmOptions& options) {
  if (const std::string objection = objection_to(options); !objection.empty()) fail_to_dump(objection);
  const bool has_application = flags.AOTCompileAll || !flags.AOTConfiguration.empty();
  if (has_application && !dumps_application()) fail_to_dump("-XX:AOTCacheOutput=FILE is missing");
  if (!has_application && dumps_application()) fail_to_dump("it needs a run of the program, or -XX:+AOTCompileAll");
  // An image serves runs with or without these, so it takes only the classes that all of them accept.
  flags.BytecodeVerificationRemote = true;
  flags.EnablePreview = false;
  flags.MaxHeapSize = kHeapForDump;
  flags.NewSize = kHeapForDump / 2;
}

void begin_dump() {
  suspend_tiering();
  start_watching();
}

void finish_dump(JavaThread& thread) {
  const VmOptions& options = vm_options();
  ClassPathFacts facts(options);
  if (dumps_application() && starts_with_jar(options, facts))
    initialize_class(thread, jdk_class(thread, "java/util/jar/JarFile"));
  note_end_of_boot();
  const bool is_installed = !dumps_application() && flags.BootImage.empty();
  Recipe recipe = recipe_from(is_installed ? renew_installed_recipe : boot_recipe, options.java_home);
  assemble_classes(thread, recipe);
  warm_up(thread, training_folder());
  assemble_links(thread, recipe);
  if (dumps_application()) std::ranges::move(assemble_application(thread, facts), std::back_inserter(recipe));
  const std::vector<FixedProperty> properties = stop_watching();
  reset_late_readers();
  forget_process_objects(thread);
  assemble_code(thread, recipe);
  strip_process_state(thread);
  detach_native_addresses();
  if (flags.VerifyHeap) verify_no_native_addresses();

  const std::string boot_path = flags.BootImage.empty() ? installed_image_path() : flags.BootImage;
  const std::string path = dumps_application() ? flags.AOTCacheOutput : boot_path;
  const std::string key = dumps_application() ? application_key(options) : image_key(options.java_home);
  const std::string fault = write_image(path, key, properties, facts.noted());
  if (!fault.empty()) fail_to_dump(fmt::format("{}: {}", path, fault));
  std::fflush(nullptr);
  std::_Exit(EXIT_SUCCESS);
}

}  // namespace minispot::image
