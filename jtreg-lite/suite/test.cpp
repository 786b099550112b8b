#include "jtreg-lite/suite/test.h"

#include <algorithm>

#include "classfile/descriptor.h"
#include "jtreg-lite/support/error.h"

namespace minispot::jtreg {

Words Action::classes() const {
  if (kind == Kind::Build) return run.main_and_arguments;
  if (!module.empty()) return {module + "/*"};
  return is_run() && kind != Kind::Shell ? Words{run.main_and_arguments.front()} : Words{};
}

std::vector<Path> sources_of(std::string name, const std::vector<Path>& source_path) {
  name = slashed_name(name.substr(0, name.find('$')));
  std::vector<Path> files;
  for (const Path& root : source_path) {
    const Path file = root / (name + ".java");
    if (fs::exists(file)) return {file};
    if (!name.ends_with('*') || !fs::is_directory(file.parent_path())) continue;
    std::ranges::copy_if(fs::directory_iterator(file.parent_path()), std::back_inserter(files),
                         [](const Path& each) { return each.extension() == ".java"; });
  }
  return files;
}

std::vector<Test> find_tests(const Words& paths) {
  std::vector<Test> tests;
  std::set<Path> seen;
  for (const std::string& path : paths) {
    if (!fs::exists(path)) fail("there is no file or folder {}", path);
    const bool is_folder = fs::is_directory(path);
    for (const Path& file : files_in(path)) {
      if (is_folder && file.extension() != ".java" && file.extension() != ".sh") continue;
      if (!seen.insert(fs::canonical(file)).second) continue;
      const std::vector<Test> found = read_tests(file);
      if (found.empty() && !is_folder) fail("{} has no @test header; `jtreg-lite compare` takes a plain program", path);
      tests.insert(tests.end(), found.begin(), found.end());
    }
  }
  if (tests.empty()) fail("there is no .java file with a @test header in {}", join(paths, " or "));
  std::ranges::stable_sort(tests, {}, &Test::name);
  return tests;
}

}  // namespace minispot::jtreg
