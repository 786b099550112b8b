#include "image/dump.h"

#include <cstdio>
#include <cstring>
#include <system_error>

#include "base/flags.h"
#include "base/print.h"
#include "base/sizes.h"
#include "base/warning.h"
#include "image/assembly.h"
#include "image/image_cache.h"
#include "image/image_fit.h"
#include "image/native_addresses.h"
#include "image/process_watch.h"
#include "image/restore_list.h"
#include "image/training.h"
#include "jdk/release/late_readers.h"
#include "runtime/classes/class.h"
#include "runtime/classes/loader.h"
#include "vm/boot.h"
#include "vm/option_parser.h"
#include "vm/tiering.h"

namespace minispot::image {
namespace {

// A rehearsal is a copy of the process without the collector's threads, so nothing may be collected before the end.
constexpr size_t kHeapForDump = 1 * kGiB;

[[noreturn]] void fail_to_dump(std::string_view why) {
  print_to(stderr, "Error: cannot make the boot image: {}\n", why);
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

}  // namespace

void record_recipe_if_asked() {
  if (flags.BootImageListOutput.empty() || record_recipe(flags.BootImageListOutput)) return;
  warn("cannot write {}: {}", flags.BootImageListOutput, std::strerror(errno));
}

void configure_for_dump() {
  if (const std::string objection = objection_to(vm_options()); !objection.empty()) fail_to_dump(objection);
  if (!flags.AOTCacheOutput.empty())
    fail_to_dump("-XX:AOTCacheOutput needs a run of the program, or -XX:+AOTCompileAll");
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
  note_end_of_boot();
  const bool is_installed = flags.BootImage.empty();
  const Recipe recipe = recipe_from(is_installed ? renew_installed_recipe : boot_recipe, options.java_home);
  assemble_classes(thread, recipe);
  warm_up(thread);
  assemble_links(thread, recipe);
  const std::vector<FixedProperty> properties = stop_watching();
  reset_late_readers();
  forget_process_objects(thread);
  assemble_code(thread, recipe);
  strip_process_state(thread);
  for_each_class([](Class& klass) { klass.placement = Placement::InBootImage; });
  detach_native_addresses();
  if (flags.VerifyHeap) verify_no_native_addresses();

  const std::string path = is_installed ? installed_image_path() : flags.BootImage;
  const std::string fault = write_image(path, image_key(options.java_home), properties);
  if (!fault.empty()) fail_to_dump(fmt::format("{}: {}", path, fault));
  std::fflush(nullptr);
  std::_Exit(EXIT_SUCCESS);
}

}  // namespace minispot::image
