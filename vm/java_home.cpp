#include "vm/java_home.h"

#include <glob.h>
#include <unistd.h>

#include <climits>
#include <cstdio>
#include <cstdlib>

#include "base/print.h"
#include "vm/option_parser.h"

namespace minispot {
namespace {

bool is_jdk_17(const std::string& home) {
  std::FILE* file = std::fopen((home + "/release").c_str(), "re");
  if (file == nullptr) return false;
  int release = 0;
  char line[LINE_MAX];
  while (release == 0 && std::fgets(line, sizeof(line), file) != nullptr) {
    std::sscanf(line, "JAVA_VERSION=\"%4d", &release);
  }
  std::fclose(file);
  return release == 17 && access((home + "/lib/modules").c_str(), R_OK) == 0;
}

std::optional<std::string> find_installed(const std::string& jdk_folder) {
  // Debian's name spares the search.
  if (std::string usual = jdk_folder + "/java-17-openjdk-amd64"; is_jdk_17(usual)) return usual;
  std::optional<std::string> found;
  glob_t homes{};
  glob((jdk_folder + "/*").c_str(), 0, nullptr, &homes);
  for (size_t i = 0; i < homes.gl_pathc && !found; i++) {
    if (is_jdk_17(homes.gl_pathv[i])) found = homes.gl_pathv[i];
  }
  globfree(&homes);
  return found;
}

std::string without_links(const std::string& path) {
  char resolved[PATH_MAX];
  return realpath(path.c_str(), resolved) != nullptr ? resolved : path;
}

}  // namespace

std::string find_java_home(const std::string& preferred, const std::string& jdk_folder) {
  if (!preferred.empty() && is_jdk_17(preferred)) return without_links(preferred);
  const std::string complaint = fmt::format("JAVA_HOME ({}) is not a JDK 17", preferred);
  const std::optional<std::string> installed = find_installed(jdk_folder);
  if (!installed) {
    option_error("{}, and there is no JDK 17 in {}. Install openjdk-17-jdk-headless, or set JAVA_HOME to a JDK 17",
                 preferred.empty() ? "JAVA_HOME is not set" : complaint, jdk_folder);
  }
  if (!preferred.empty()) print_to(stderr, "minispot: warning: {}; using {}\n", complaint, *installed);
  return without_links(*installed);
}

}  // namespace minispot
