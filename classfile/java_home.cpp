#include "classfile/java_home.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "base/environment.h"
#include "base/java_release.h"
#include "base/text.h"
#include "classfile/class_path.h"
#include "classfile/format.h"

namespace minispot {
namespace {

namespace fs = std::filesystem;

constexpr int kLastReleaseWithoutModules = 8;

bool is_readable(const std::string& path) { return access(path.c_str(), R_OK) == 0; }

int release_at(const std::string& home) {
  std::string error;
  const std::unique_ptr<ModuleImage> image = ModuleImage::open(home + "/lib/modules", error);
  const ByteSpan object = image != nullptr ? image->find_class("java.base", "java/lang/Object") : ByteSpan();
  if (!object.empty()) return release_of_class_version(major_version_of(object));
  return is_readable(home + "/lib/rt.jar") || is_readable(home + "/jre/lib/rt.jar") ? kLastReleaseWithoutModules : 0;
}

// The release is read from the JDK's own classes, since a `release` file may be missing.
// A home of minispot's gives the JDK that it is made of.
Jdk examine_jdk(const std::string& home) {
  std::error_code error;
  const fs::path base = fs::path(home) / kBaseJdkLink;
  const std::string resolved = fs::canonical(fs::is_symlink(base, error) ? base : fs::path(home), error);
  return error ? Jdk{home, 0} : Jdk{resolved, release_at(resolved)};
}

// No JDK, if the first `java` is some script that chooses among them.
Jdk jdk_on_path(const std::string& path) {
  for (const std::string_view folder : split(path, ':')) {
    const std::string java = fmt::format("{}/java", folder.empty() ? "." : folder);
    if (access(java.c_str(), X_OK) != 0) continue;
    std::error_code ignored;
    return examine_jdk(fs::canonical(java, ignored).parent_path().parent_path());
  }
  return {};
}

// The supported ones, oldest first.
std::vector<Jdk> installed_jdks(const JdkSearch& search) {
  std::vector<Jdk> jdks;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(search.installed_folder, ignored)) {
    const Jdk jdk = examine_jdk(entry.path());
    if (jdk.is_supported() && std::ranges::count(jdks, jdk.home, &Jdk::home) == 0) jdks.push_back(jdk);
  }
  std::ranges::sort(jdks, {}, [](const Jdk& jdk) { return std::tie(jdk.release, jdk.home); });
  return jdks;
}

std::string supported_releases() {
  std::string text;
  for (const int release : kSupportedReleases) {
    text += fmt::format("{}{}", text.empty() ? "" : release == kSupportedReleases.back() ? " or " : ", ", release);
  }
  return text;
}

std::string refusal(std::string_view source, const Jdk& jdk, const JdkSearch& search) {
  const std::vector<Jdk> installed = installed_jdks(search);
  return fmt::format(
      "{} ({}) is JDK {}{}, and minispot runs on JDK {}. {}", source, jdk.home, jdk.release,
      jdk.release == kLastReleaseWithoutModules ? " or older" : "", supported_releases(),
      installed.empty() ? "Install one, and set JAVA_HOME to it" : "Set JAVA_HOME=" + installed.back().home);
}

}  // namespace

bool Jdk::is_supported() const { return std::ranges::count(kSupportedReleases, release) != 0; }

JdkSearch::JdkSearch() : java_home(environment_variable("JAVA_HOME")), path(environment_variable("PATH")) {}

JdkChoice choose_jdk(const JdkSearch& search) {
  JdkChoice choice;
  std::string_view source = "JAVA_HOME";
  if (!search.java_home.empty()) choice.jdk = examine_jdk(search.java_home);
  const bool is_java_home_wrong = !search.java_home.empty() && choice.jdk.release == 0;
  if (choice.jdk.release == 0) {
    source = "The java on PATH";
    choice.jdk = jdk_on_path(search.path);
  }
  if (choice.jdk.release == 0) {
    if (const std::vector<Jdk> installed = installed_jdks(search); !installed.empty()) choice.jdk = installed.back();
  }

  const std::string complaint = fmt::format("JAVA_HOME ({}) is not a JDK", search.java_home);
  if (choice.jdk.release == 0) {
    choice.error = fmt::format(
        "{}, and there is no JDK {} on PATH or in {}. Install default-jdk-headless, or set JAVA_HOME",
        is_java_home_wrong ? complaint : "JAVA_HOME is not set", supported_releases(), search.installed_folder);
  } else if (!choice.jdk.is_supported()) {
    choice.error = refusal(source, choice.jdk, search);
  } else if (is_java_home_wrong) {
    choice.warning = fmt::format("{}; using {}", complaint, choice.jdk.home);
  }
  return choice;
}

std::string advice_on_newer_release(int release) {
  const std::string recompile = fmt::format("compile it with --release {}", java_release);
  for (const Jdk& jdk : installed_jdks(JdkSearch())) {
    if (jdk.release >= release) return fmt::format("run it with JAVA_HOME={}, or {}", jdk.home, recompile);
  }
  const auto* enough = std::ranges::lower_bound(kSupportedReleases, release);
  if (enough == kSupportedReleases.end()) return recompile;
  return fmt::format("install JDK {} and set JAVA_HOME to it, or {}", *enough, recompile);
}

}  // namespace minispot
