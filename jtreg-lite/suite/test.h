// A test, as its jtreg header describes it.
#pragma once

#include "jtreg-lite/java/program.h"
#include "jtreg-lite/java/source.h"
#include "jtreg-lite/tree/settings.h"

namespace minispot::jtreg {

struct CompileStep {
  Words options{};
  std::vector<Path> files{};
  bool expects_failure = false;
};

// A @run tag, or one that is short for it.
struct Action {
  enum class Kind : uint8_t { Main, Driver, TestNg, JUnit, Shell, Compile, Build, Clean };

  bool is_run() const { return kind != Kind::Compile && kind != Kind::Build && kind != Kind::Clean; }
  // Those that must be built for it, as `p.Name`, `p.*` or `module/p.Name`.
  Words classes() const;

  Kind kind = Kind::Main;
  Run run{};              // Unless it starts a VM, all its words are in `main_and_arguments`.
  std::string policy{};   // A file's name, after a = if it replaces the JDK's policy.
  std::string manager{};  // A security manager's class.
  std::string module{};   // Of @compile/module.
  bool is_on_boot_class_path = false;
  bool needs_native_code = false;
};

struct Test {
  bool has_key(std::string_view key) const { return contains(keys, key); }
  bool has_action(Action::Kind kind) const { return std::ranges::count(actions, kind, &Action::kind) > 0; }
  const Path& home() const { return source_path.front(); }
  Path path_in_tree() const { return file.lexically_relative(tree.root.empty() ? file.parent_path() : tree.root); }

  Path file{};
  std::string name{};  // The file as the user named it, with "#2" for its second header.
  std::string id{};    // What jtreg calls that header: "id1", unless it gives itself a name.
  TreeSettings tree{};
  Words keys{};
  Words requirements{};
  std::vector<Path> source_path{};  // The root of its package, then its libraries.
  Words modules{};
  Words module_flags{};
  std::vector<Action> actions{};

  // Such a test passes by its exit status, and its actions happen in order.
  bool follows_jtreg = false;
  // Any other is compiled, then run, and passes if its output equals the reference's.
  std::vector<CompileStep> compile_steps{};
  std::vector<Run> runs{};
  std::vector<Comment> jit_comments{};

  // A test with either of these is not run.
  std::string skip_reason{};
  std::string error{};
};

// The sources of a class, or of `package.*`.
std::vector<Path> sources_of(std::string name, const std::vector<Path>& source_path);

// One for each header in the file. A header that is wrong, or asks for what this runner lacks, gives a test with an
// `error` or a `skip_reason`.
std::vector<Test> read_tests(const Path& file);

// The tests in these files and folders, in order of name.
std::vector<Test> find_tests(const Words& paths);

// A test that compiles the file and runs its main class, whatever headers it has.
Test plain_test(const Path& file, const Words& arguments);

}  // namespace minispot::jtreg
