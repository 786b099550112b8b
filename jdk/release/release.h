// What is particular to one release of the class library, and cannot be told from its classes.
//
// Whatever can be told from them is: an update may add a field or change a descriptor. See the optional rows of
// runtime/classes/known_fields.h, and the natives that are bound by descriptor. The intrinsics name their releases in
// runtime/classes/intrinsics.h, and process_sources.h and late_readers.h have what a boot image needs to know.
#pragma once

#include <cstdint>
#include <string_view>

namespace minispot {

// Where LauncherHelper says whether `main` is static, and takes arguments.
enum class MainReport : uint8_t { None, AsType, AsFields };

struct Release {
  int number;
  int32_t jni_version;
  int64_t main_thread_id;
  bool groups_list_threads;
  // System.initPhase1 starts the Reference Handler and the Finalizer, and not those classes' initializers.
  bool first_phase_starts_threads;
  // A MemberName has a flag for it, and a StackWalker's frames hold such flags in place of a MemberName.
  bool marks_hidden_members;
  // As MODULE/CLASS.
  std::string_view source_launcher;
  bool reads_launcher_mode;  // the property sun.java.launcher.mode
  MainReport main_report;
  // The method of VersionProps that prints the version before a program runs.
  const char* version_banner;
};

// That of `java_release`.
const Release& release();

}  // namespace minispot
