#include "launcher/wildcards.h"

#include <dirent.h>
#include <unistd.h>

#include <vector>

#include "base/text.h"

namespace minispot {
namespace {

std::vector<std::string> jars_in(const std::string& folder_prefix) {
  std::vector<std::string> jars;
  DIR* folder = opendir(folder_prefix.empty() ? "." : folder_prefix.c_str());
  if (folder == nullptr) return jars;
  while (const dirent* entry = readdir(folder)) {
    const std::string_view name = entry->d_name;
    const bool is_jar = name.ends_with(".jar") || name.ends_with(".JAR");
    if (is_jar && name.find(':') == std::string_view::npos) jars.push_back(folder_prefix + entry->d_name);
  }
  closedir(folder);
  return jars;
}

}  // namespace

std::string expand_wildcards(std::string_view class_path) {
  std::vector<std::string> entries;
  for (std::string_view part : split(class_path, ':')) {
    const std::string entry(part);
    const bool is_wildcard = (entry == "*" || entry.ends_with("/*")) && access(entry.c_str(), F_OK) != 0;
    std::vector<std::string> jars =
        is_wildcard ? jars_in(entry.substr(0, entry.size() - 1)) : std::vector<std::string>();
    // A wildcard that finds nothing stays: an empty entry would mean the current folder.
    if (jars.empty()) jars.push_back(entry);
    entries.insert(entries.end(), jars.begin(), jars.end());
  }
  return join(entries, ":");
}

}  // namespace minispot
