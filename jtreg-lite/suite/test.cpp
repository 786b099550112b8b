#include "jtreg-lite/suite/test.h"

#include <algorithm>

#include "jtreg-lite/suite/header.h"
#include "jtreg-lite/support/error.h"

namespace minispot::jtreg {
namespace {

using namespace std::string_view_literals;

std::vector<Path> java_files_in(const Path& folder) {
  std::vector<Path> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.path().extension() == ".java" && entry.is_regular_file()) files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace

std::vector<Test> read_tests(const Path& file) {
  const std::string text = read_file(file);
  if (contains_text(text, "@\0t\0e\0s\0t"sv)) {
    return {{.file = file, .name = file, .error = "the file is in UTF-16; save it as UTF-8"}};
  }
  const JavaSource source(text);
  std::vector<Test> tests;
  for (const Comment& comment : source.comments) {
    std::optional<Test> test = read_header(file, source, comment);
    if (!test) continue;
    tests.push_back(std::move(*test));
    if (tests.size() > 1) tests.back().name += fmt::format("#{}", tests.size());
  }
  return tests;
}

std::vector<Test> find_tests(const Words& paths) {
  std::vector<Test> tests;
  std::set<Path> seen;
  for (const std::string& path : paths) {
    if (!fs::exists(path)) fail("there is no file or folder {}", path);
    const bool is_folder = fs::is_directory(path);
    for (const Path& file : is_folder ? java_files_in(path) : std::vector<Path>{path}) {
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

Test plain_test(const Path& file, const Words& arguments) {
  Test test = test_without_header(file, JavaSource(read_file(file)));
  test.runs.front().main_and_arguments = concat({test.runs.front().main_and_arguments, arguments});
  return test;
}

}  // namespace minispot::jtreg
