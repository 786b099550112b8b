#include "jdk/release/release.h"

#include <algorithm>

#include <bit>
#include "base/java_release.h"

namespace minispot {
namespace {

constexpr Release kReleases[] = {
    {
        .number = 17,
        .jni_version = 0xa0000,
        .main_thread_id = 1,
        .first_program_thread_id = 0,
        .has_archive_threads = false,
        .groups_list_threads = true,
        .first_phase_starts_threads = false,
        .marks_hidden_members = false,
        .source_launcher = "jdk.compiler/com.sun.tools.javac.launcher.Main",
        .reads_launcher_mode = false,
        .main_report = MainReport::None,
        .version_banner = "println",
    },
    {
        .number = 21,
        .jni_version = 0x150000,
        .main_thread_id = 1,
        .first_program_thread_id = 13,
        .has_archive_threads = false,
        .groups_list_threads = false,
        .first_phase_starts_threads = true,
        .marks_hidden_members = false,
        .source_launcher = "jdk.compiler/com.sun.tools.javac.launcher.Main",
        .reads_launcher_mode = false,
        .main_report = MainReport::AsType,
        .version_banner = "print",
    },
    {
        .number = 25,
        .jni_version = 0x180000,
        .main_thread_id = 3,
        .first_program_thread_id = 15,
        .has_archive_threads = true,
        .groups_list_threads = false,
        .first_phase_starts_threads = true,
        .marks_hidden_members = true,
        .source_launcher = "jdk.compiler/com.sun.tools.javac.launcher.SourceLauncher",
        .reads_launcher_mode = true,
        .main_report = MainReport::AsFields,
        .version_banner = "print",
    },
};
static_assert(std::ranges::equal(kReleases, kSupportedReleases, {}, &Release::number));

}  // namespace

const Release& release() { return *std::ranges::find(kReleases, java_release, &Release::number); }

int64_t first_program_thread_id(int processors) {
  constexpr int kThreadsOfG1 = 5;
  constexpr int kFewestCompilers = 2;
  if (release().first_program_thread_id == 0 || processors == 1) return release().first_program_thread_id;
  const auto log2 = [](int number) { return std::bit_width(static_cast<unsigned>(std::max(number, 1))) - 1; };
  const int compilers = log2(processors) * log2(log2(processors)) * 3 / 2;
  return release().first_program_thread_id + kThreadsOfG1 + std::max(compilers - kFewestCompilers, 0) +
         (release().has_archive_threads ? log2(processors) : 0);
}

}  // namespace minispot
