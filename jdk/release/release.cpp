#include "jdk/release/release.h"

#include <algorithm>

#include "base/java_release.h"

namespace minispot {
namespace {

constexpr Release kReleases[] = {
    {
        .number = 17,
        .jni_version = 0xa0000,
        .main_thread_id = 1,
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

}  // namespace minispot
