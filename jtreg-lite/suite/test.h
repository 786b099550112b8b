// A test, as its jtreg header describes it.
#pragma once

#include "jtreg-lite/java/program.h"
#include "jtreg-lite/java/source.h"

namespace minispot::jtreg {

struct CompileStep {
  Words options{};
  std::vector<Path> files{};
  bool expects_failure = false;
};

struct Test {
  bool has_key(std::string_view key) const { return contains(keys, key); }

  Path file{};
  std::string name{};  // The file as the user named it, with "#2" for its second header.
  Words keys{};
  Words requirements{};
  std::vector<Path> source_path{};  // The root of its package, then its libraries.
  Words module_flags{};             // From @modules.
  std::vector<CompileStep> compile_steps{};
  std::vector<Run> runs{};
  std::vector<Comment> jit_comments{};

  // A test with either of these is not run.
  std::string skip_reason{};
  std::string error{};
};

// One for each header in the file.
std::vector<Test> read_tests(const Path& file);

// The tests in these files and folders, in order of name.
std::vector<Test> find_tests(const Words& paths);

// A test that compiles the file and runs its main class, whatever headers it has.
Test plain_test(const Path& file, const Words& arguments);

}  // namespace minispot::jtreg
