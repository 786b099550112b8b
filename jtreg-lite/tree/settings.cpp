#include "jtreg-lite/tree/settings.h"

#include <map>

namespace minispot::jtreg {
namespace {

using Properties = std::map<std::string, Words>;

Properties read_properties(const Path& file) {
  Properties properties;
  const std::string text = fs::exists(file) ? replace_all(read_file(file), "\\\n", " ") : "";
  for (const std::string_view line : split(text, '\n')) {
    const size_t sign = line.find('=');
    if (sign == std::string_view::npos || trim(line).starts_with('#')) continue;
    properties[std::string(trim(line.substr(0, sign)))] = split_words(line.substr(sign + 1));
  }
  return properties;
}

// `home` is the folder of the file that has these properties.
void apply_properties(Properties properties, const Path& home, const Path& folder, TreeSettings& settings) {
  auto resolve = [&](const std::string& name) {
    return normal_path(name.starts_with('/') ? settings.root / name.substr(1) : home / name);
  };
  settings.is_for_jtreg |= !properties.empty();
  for (const std::string& name : properties["external.lib.roots"]) settings.library_roots.push_back(resolve(name));
  for (const std::string& name : properties["lib.dirs"]) {
    add_unique(settings.libraries, name.starts_with('/') ? Path(name) : resolve(name).lexically_relative(folder));
  }
  settings.library_classes = concat({settings.library_classes, properties["lib.build"]});
  if (properties.contains("modules")) settings.modules = properties["modules"];
  for (const std::string& name : properties["exclusiveAccess.dirs"]) {
    settings.is_exclusive |= is_within(folder, resolve(name));
  }
  for (const auto& [key, action] : {std::pair{"TestNG.dirs", "testng"}, {"JUnit.dirs", "junit"}}) {
    for (const std::string& name : properties[key]) {
      if (!is_within(folder, resolve(name))) continue;
      settings.group_root = resolve(name);
      settings.group_action = action;
    }
  }
}

}  // namespace

TreeSettings TreeSettings::of(const Path& folder) {
  std::vector<Path> upwards = {folder};
  while (!fs::exists(upwards.back() / "TEST.ROOT")) {
    if (!upwards.back().has_relative_path()) return {};
    upwards.push_back(upwards.back().parent_path());
  }
  TreeSettings settings{.root = upwards.back(), .library_roots = {upwards.back()}};
  apply_properties(read_properties(settings.root / "TEST.ROOT"), settings.root, folder, settings);
  for (auto home = upwards.rbegin(); home != upwards.rend(); ++home) {
    apply_properties(read_properties(*home / "TEST.properties"), *home, folder, settings);
  }
  return settings;
}

}  // namespace minispot::jtreg
