#include "vm/image/boot_image.h"

#include <algorithm>
#include <optional>

#include "base/flags.h"
#include "base/log_topics.h"
#include "base/runtime_events.h"
#include "explain/logs.h"
#include "runtime/classes/class.h"
#include "runtime/classes/loader.h"
#include "vm/image/application_cache.h"
#include "vm/image/image_cache.h"
#include "vm/image/image_fit.h"
#include "vm/image/native_addresses.h"
#include "vm/image/restore_list.h"
#include "vm/image/vm_library.h"

namespace minispot::image {
namespace {

std::string_view image_name = "boot image";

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
    if (objection->empty()) {
      note_application_cache_in_use(path);
      return true;
    }
    note_application_cache_refused();
    faults = *objection;
    break;
  }
  note(LogTopic::Images, "Starting without the application cache: {}", faults);
  return false;
}

std::string find_and_load(const VmOptions& options) {
  if (std::string objection = objection_to(options); !objection.empty()) return objection;
  if (load_application_cache(options)) {
    image_name = "application cache";
    return "";
  }
  if (options.main_module() != nullptr) return "there is a main module";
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
    if (klass.file != nullptr && klass.loader->resolver().is_builtin) classes.push_back(&klass);
  });
  std::ranges::sort(classes);
  for (const Class* klass : classes) report(ClassLoaded{.name = klass->name, .source = image_name});
}

}  // namespace

std::string load_boot_image(const VmOptions& options) {
  if (!flags.UseSharedSpaces || flags.DumpSharedSpaces) return "it is turned off";
  std::string reason = find_and_load(options);
  if (!reason.empty()) note(LogTopic::Images, "Starting without the boot image: {}", reason);
  return reason;
}

void resume_from_boot_image(JavaThread& thread) {
  if (logs_class_loads()) report_classes_of_image();
  restore_process_state(thread);
}

}  // namespace minispot::image
