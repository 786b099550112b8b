#include "vm/image/boot_image.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "base/flags.h"
#include "base/runtime_events.h"
#include "runtime/classes/class.h"
#include "runtime/classes/loader.h"
#include "runtime/threads/collection.h"
#include "vm/boot.h"
#include "vm/image/application_cache.h"
#include "vm/image/application_classes.h"
#include "vm/image/assembly.h"
#include "vm/image/image_cache.h"
#include "vm/image/image_file.h"
#include "vm/image/native_addresses.h"
#include "vm/image/process_watch.h"
#include "vm/image/restore_list.h"
#include "vm/image/vm_library.h"
#include "vm/option_parser.h"
#include "vm/tiering.h"
#include "x64/cpu_features.h"

namespace minispot {

using namespace image;

namespace {

// A small heap is better spent on the program than on objects that it may never use.
constexpr size_t kLargestShareOfHeap = 8;
// A rehearsal is a copy of the process without the collector's threads, so nothing may be collected before the end.
constexpr size_t kHeapForDump = 1 * kGiB;

constexpr std::string_view kMainModule = "jdk.module.main";

// These change neither the boot nor generated code, and ask for no account of how code was made.
// clang-format off
constexpr std::string_view kFlagsThatSuitAnImage[] = {
    "UseSharedSpaces", "RequireSharedSpaces", "DumpSharedSpaces", "BootImage",
    "AutoCache", "AutoCacheSize", "AOTCache", "AOTCacheOutput", "AOTConfiguration", "AOTCompileAll",
    "MaxHeapSize", "InitialHeapSize", "NewSize", "MaxRAM", "MaxRAMPercentage", "MaxDirectMemorySize",
    "ThreadStackSize", "ActiveProcessorCount", "DisableExplicitGC", "ExitOnOutOfMemoryError", "BackgroundCompilation",
    "BytecodeVerificationRemote", "EnablePreview", "ShowCodeDetailsInExceptionMessages", "MaxJavaStackTraceDepth",
    "OmitStackTraceInFastThrow", "DeoptimizeALot", "ScavengeALot", "FullGCALot", "VerifyHeap", "VerifyIR", "StressSeed",
    "StressInterval", "PrintGC", "TraceClassLoading", "PrintFlagsFinal", "UnlockDiagnosticVMOptions",
    "UnlockExperimentalVMOptions", "IgnoreUnrecognizedVMOptions",
};
// clang-format on
// With these, only -Xshare:on asks for an image. Its code then shows in the logs as compilation 0.
constexpr std::string_view kLogsOfLaterCompilations[] = {"PrintCompilation", "PrintInlining", "TraceDeoptimization",
                                                         "CITime"};

std::string_view image_name = "boot image";

bool suits_an_image(std::string_view flag) {
  return std::ranges::count(kFlagsThatSuitAnImage, flag) != 0 ||
         (flags.RequireSharedSpaces && std::ranges::count(kLogsOfLaterCompilations, flag) != 0);
}

std::string_view unsuitable_flag() {
  const Flags defaults;
#define MINISPOT_CHECK_FLAG(type, name, initial, meaning) \
  if (flags.name != defaults.name && !suits_an_image(#name)) return #name;
  MINISPOT_FLAGS(MINISPOT_CHECK_FLAG)
#undef MINISPOT_CHECK_FLAG
  return {};
}

bool may_reach_the_library(const AssertionRule& rule) {
  const std::string scope = rule.name + "/";
  const auto overlaps = [&](std::string_view root) { return scope.starts_with(root) || root.starts_with(scope); };
  return rule.enabled && std::ranges::any_of(std::array{"java/", "javax/", "jdk/", "sun/", "com/sun/"}, overlaps);
}

// Why no image can serve these options; empty if one can.
std::string objection_to(const VmOptions& options) {
  if (const std::string_view flag = unsuitable_flag(); !flag.empty()) return fmt::format("the flag {} is set", flag);
  if (options.assertions.system_default || std::ranges::any_of(options.assertions.rules, may_reach_the_library)) {
    return "the library's assertions are on";
  }
  for (const Property& property : options.properties) {
    if (property.name.starts_with("jdk.module.") && property.name != kMainModule)
      return fmt::format("the module option {} is set", property.name);
  }
  return "";
}

std::string objection_to(const VmOptions& options, const ImageFile& file) {
  for (const FixedProperty& fixed : file.fixed_properties()) {
    const std::string* given = options.find_property(fixed.name);
    if (given != nullptr ? fixed.value != *given : fixed.value.has_value())
      return "the property " + fixed.name + " is set";
  }
  return file.heap_bytes() > heap_usage().limit / kLargestShareOfHeap ? "the heap is too small" : "";
}

// All that an image depends on, apart from the options.
std::string image_key(const std::string& java_home) {
  struct stat classes {};
  stat((java_home + "/lib/modules").c_str(), &classes);
  const std::string_view processor(reinterpret_cast<const char*>(&cpu_features()), sizeof(CpuFeatures));
  return fmt::format("{} {} {} {} {}", vm_library_build_id(), processor, java_home, classes.st_size, classes.st_mtime);
}

// The main module decides the boot layer, and the facts about the class path count its entries.
std::string application_key(const VmOptions& options) {
  const std::string* module = options.find_property(kMainModule);
  return fmt::format("{} {} {}", image_key(options.java_home), module != nullptr ? *module : "",
                     ClassPathFacts(options).entries().size());
}

std::string installed_image_path() { return vm_library_folder() + "/boot.image"; }

std::string fault_of(const VmOptions& options, const ImageFile& file) {
  if (!file.fault().empty() || file.class_path_facts().empty()) return file.fault();
  const std::string changed = ClassPathFacts(options).first_change(file.class_path_facts());
  return changed.empty() ? "" : changed + " has changed";
}

// Gives nothing if the file is of no use to anyone, and otherwise the objection to loading it, if there was one.
std::optional<std::string> try_image(const VmOptions& options, const std::string& path, const std::string& key,
                                     std::string& faults) {
  const ImageFile file(path, key, vm_library_owner());
  if (const std::string fault = fault_of(options, file); !fault.empty()) {
    faults += fmt::format("{}{} is ignored: {}", faults.empty() ? "" : "; ", path, fault);
    return std::nullopt;
  }
  std::string objection = objection_to(options, file);
  if (objection.empty()) {
    file.load();
    attach_native_addresses();
  }
  return objection;
}

bool load_application_cache(const VmOptions& options) {
  if (!flags.AutoCache && flags.AOTCache.empty()) return false;
  const std::string key = application_key(options);
  std::string faults;
  for (const std::string& path : application_cache_candidates(options, key)) {
    const std::optional<std::string> objection = try_image(options, path, key, faults);
    if (!objection) continue;
    note_application_cache_in_use(path);
    if (objection->empty()) return true;
    faults = *objection;
    break;
  }
  if (flags.TraceClassLoading) fmt::print("Starting without the application cache: {}\n", faults);
  return false;
}

std::string find_and_load(const VmOptions& options) {
  if (std::string objection = objection_to(options); !objection.empty()) return objection;
  if (load_application_cache(options)) {
    image_name = "application cache";
    return "";
  }
  if (options.find_property(kMainModule) != nullptr) return "there is a main module";
  const std::string key = image_key(options.java_home);
  std::string faults;
  if (!flags.BootImage.empty()) return try_image(options, flags.BootImage, key, faults).value_or(faults);
  if (auto objection = try_image(options, installed_image_path(), key, faults)) return *objection;
  const std::string cached = cached_image_path(key);
  if (cached.empty()) return faults;
  if (auto objection = try_image(options, cached, key, faults)) return *objection;
  remake_in_background(cached, options.java_home);
  return faults;
}

void report_classes_of_image() {
  std::vector<const Class*> classes;
  for_each_class([&](const Class& klass) {
    if (klass.file != nullptr && klass.loader->is_builtin) classes.push_back(&klass);
  });
  std::ranges::sort(classes);
  for (const Class* klass : classes) report(ClassLoaded{.name = klass->name, .source = image_name});
}

bool dumps_application() { return !flags.AOTCacheOutput.empty(); }

[[noreturn]] void fail_to_dump(std::string_view why) {
  fmt::print(stderr, "Error: cannot make the {}: {}\n", dumps_application() ? "application cache" : "boot image", why);
  std::_Exit(EXIT_FAILURE);
}

Recipe recipe_at(const std::string& path) {
  try {
    return read_recipe(path);
  } catch (const OptionError& error) {
    fail_to_dump(error.message);
  }
}

// Returns what it has added.
Recipe assemble_application(JavaThread& thread, ClassPathFacts& facts) {
  Recipe recipe = flags.AOTCompileAll ? recipe_of_class_path(thread) : recipe_at(flags.AOTConfiguration);
  assemble_classes(thread, recipe);
  assemble_application_classes(thread, recipe, facts);
  initialize_codeless_classes(thread, recipe);
  if (flags.AOTCompileAll) list_all_methods(thread, recipe);
  assemble_application_links(thread, recipe);
  adopt_lambda_classes();
  return recipe;
}

}  // namespace

std::string load_boot_image(const VmOptions& options) {
  if (!flags.UseSharedSpaces || flags.DumpSharedSpaces) return "it is turned off";
  std::string reason = find_and_load(options);
  if (!reason.empty() && flags.TraceClassLoading) fmt::print("Starting without the boot image: {}\n", reason);
  return reason;
}

void resume_from_boot_image(JavaThread& thread) {
  if (wants<ClassLoaded>()) report_classes_of_image();
  restore_process_state(thread);
}

void configure_for_dump(const VmOptions& options) {
  if (const std::string objection = objection_to(options); !objection.empty()) fail_to_dump(objection);
  const bool has_application = flags.AOTCompileAll || !flags.AOTConfiguration.empty();
  if (has_application && !dumps_application()) fail_to_dump("-XX:AOTCacheOutput=FILE is missing");
  if (!has_application && dumps_application()) fail_to_dump("it needs a run of the program, or -XX:+AOTCompileAll");
  flags.MaxHeapSize = kHeapForDump;
  flags.NewSize = kHeapForDump / 2;
}

void begin_dump() {
  suspend_tiering();
  start_watching();
}

void finish_dump(JavaThread& thread) {
  note_end_of_boot();
  const VmOptions& options = vm_options();
  Recipe recipe = recipe_at(vm_library_folder() + "/training/recipe");
  assemble_classes(thread, recipe);
  warm_up(thread, vm_library_folder() + "/training");
  assemble_links(thread, recipe);
  ClassPathFacts facts(options);
  if (dumps_application()) std::ranges::move(assemble_application(thread, facts), std::back_inserter(recipe));
  const std::vector<FixedProperty> properties = stop_watching();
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

void record_run_if_asked() {
  const VmOptions& options = vm_options();
  if (flags.AutoCache || !flags.AOTCacheOutput.empty()) {
    const std::string objection = flags.UseSharedSpaces ? objection_to(options) : "-Xshare:off is given";
    if (objection.empty()) {
      fill_application_cache(options, application_key(options));
    } else if (!flags.AOTCacheOutput.empty()) {
      fmt::print(stderr, "minispot: warning: {} is not written, since {}\n", flags.AOTCacheOutput, objection);
    }
  }
  if (flags.BootImageListOutput.empty() || record_recipe(flags.BootImageListOutput, RecipeScope::Boot)) return;
  fmt::print(stderr, "minispot: warning: cannot write {}: {}\n", flags.BootImageListOutput, std::strerror(errno));
}

}  // namespace minispot
