#include "jtreg-lite/tree/problem_list.h"

#include <fmt/core.h>

#include <algorithm>

namespace minispot::jtreg {
namespace {

bool is_this_platform(std::string_view platform) {
  const std::vector<std::string_view> parts = split(platform, '-');
  return parts.size() == 2 && contains({"generic", "linux"}, parts[0]) &&
         contains({"all", "x64", "amd64", "x86_64"}, parts[1]);
}

}  // namespace

ProblemList::ProblemList(const Words& files) {
  for (const std::string& file : files) {
    const std::string text = replace_all(read_file(file), "\"", "");
    for (const std::string_view line : split(text, '\n')) {
      const Words words = split_words(line);
      if (words.empty() || words[0].starts_with('#')) continue;
      if (words.size() > 2 && std::ranges::none_of(split(words[2], ','), is_this_platform)) continue;
      reasons_.emplace(normal_path(words[0]), fmt::format("excluded by {}{}", Path(file).filename().string(),
                                                          words.size() > 1 ? ": " + words[1] : ""));
    }
  }
}

std::optional<std::string> ProblemList::reason_to_exclude(const Test& test) const {
  Words names = {test.path_in_tree().string() + "#" + test.id};
  for (Path path = test.path_in_tree(); path.has_relative_path(); path = path.parent_path()) names.push_back(path);
  for (const std::string& name : names) {
    if (const auto found = reasons_.find(name); found != reasons_.end()) return found->second;
  }
  return std::nullopt;
}

}  // namespace minispot::jtreg
