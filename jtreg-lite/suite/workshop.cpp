#include "jtreg-lite/suite/workshop.h"

#include <algorithm>

#include "base/environment.h"
#include "jtreg-lite/jit/assertion.h"
#include "jtreg-lite/support/error.h"

namespace minispot::jtreg {
namespace {

// Finds the files that a test may depend on, without asking javac: a file or a folder counts if its name occurs in a
// source that counts. So editing one test does not recompile its neighbours.
class Dependencies {
 public:
  explicit Dependencies(const Test& test) {
    add(test.file);
    for (const CompileStep& step : test.compile_steps) {
      for (const Path& file : step.files) add(file);
    }
    for (size_t known = 0; known != files_.size();) {
      known = files_.size();
      for (const Path& root : test.source_path) add_mentioned(root);
    }
  }

  const std::set<Path>& files() const { return files_; }

 private:
  void add(const Path& file) {
    if (!fs::is_regular_file(file) || !files_.insert(file).second) return;
    if (file.extension() == ".java") names_.merge(identifiers_in(read_file(file)));
  }

  void add_mentioned(const Path& path) {
    if (!fs::is_directory(path)) return add(path);
    for (const fs::directory_entry& entry :
         fs::directory_iterator(path, fs::directory_options::skip_permission_denied)) {
      const bool is_mentioned = std::ranges::includes(names_, identifiers_in(entry.path().stem().string()));
      if (is_mentioned && !(entry.is_symlink() && entry.is_directory())) add_mentioned(entry.path());
    }
  }

  std::set<Path> files_;
  std::set<std::string> names_;
};

CacheKey key_for_classes(const Test& test) {
  CacheKey key;
  key.add_file_identity(jdk_home() / "lib/modules").add(test.file.string()).add(join(test.module_flags, " "));
  for (const CompileStep& step : test.compile_steps) {
    key.add(join(step.options, " "));
    for (const Path& file : step.files) key.add(file.string());
  }
  const Dependencies dependencies(test);
  for (const Path& file : dependencies.files()) {
    if (file.extension() == ".java") {
      key.add(read_file(file));
    } else {
      key.add_file_identity(file);
    }
  }
  return key;
}

// Defines a property for the program, and expands ${NAME} in its runs.
void define(Program& program, const std::string& name, const std::string& value) {
  program.common_flags.push_back(fmt::format("-D{}={}", name, value));
  for (Run& run : program.runs) {
    for (Words* words : {&run.flags, &run.main_and_arguments}) {
      for (std::string& word : *words) word = replace_all(word, "${" + name + "}", value);
    }
  }
}

}  // namespace

Program Workshop::build(const Test& test) {
  const Path classes = cache_.entry(key_for_classes(test), [&](const Path& folder) { compile(test, folder); });
  Program program{
      .common_flags = concat({{"-cp", classes.string() + ":" + path_list(test.source_path)}, test.module_flags}),
      .vm_flags = compile_commands_in(test.jit_comments),
      .runs = test.runs};
  define(program, "test.src", test.file.parent_path());
  define(program, "test.classes", classes);
  define(program, "test.jdk", jdk_home());
  if (const Path input = Path(test.file).replace_extension(".stdin"); fs::exists(input)) program.input = input;
  return program;
}

void Workshop::compile(const Test& test, const Path& classes) {
  std::vector<Path> class_path = {classes};
  // A stale class file beside the test must not stand in for its source.
  class_path.insert(class_path.end(), test.source_path.begin() + 1, test.source_path.end());
  const Words common = {"-g", "-d", classes, "-cp", path_list(class_path), "-sourcepath", path_list(test.source_path)};
  for (const CompileStep& step : test.compile_steps) {
    const Words files(step.files.begin(), step.files.end());
    const Javac::Result result = javac_.compile(concat({common, test.module_flags, step.options, files}));
    if (result.succeeded && step.expects_failure) fail("@compile/fail: javac accepted {}", join(files, " "));
    if (!result.succeeded && !step.expects_failure) fail("it does not compile\n{}", result.messages);
  }
}

Outcomes Workshop::expected_outcomes(const Test& test, const Program& program) const {
  CacheKey key = key_for_classes(test).add_file_identity(options_.reference.command.front());
  for (const Run& run : program.runs) key.add(shell_command(command_for(options_.reference, program, run)));
  for (const char* variable : {"LANG", "LC_ALL", "LC_CTYPE", "TZ", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS"}) {
    key.add(environment_variable(variable));
  }
  if (!program.input.empty()) key.add(read_file(program.input));

  // A file holds the exit code, a line end, and the output.
  auto save = [&](const Path& entry) {
    const Outcomes outcomes = run_program(options_.reference, program);
    require_complete(outcomes);
    for (size_t i = 0; i < outcomes.size(); i++) {
      write_file(entry / std::to_string(i), fmt::format("{}\n{}", outcomes[i].code, outcomes[i].output));
    }
  };
  if (options_.refreshes_reference) cache_.forget(key);
  const Path entry = cache_.entry(key, save);
  Outcomes outcomes;
  for (size_t i = 0; i < program.runs.size(); i++) {
    const std::string saved = read_file(entry / std::to_string(i));
    outcomes.push_back({.code = std::atoi(saved.c_str()), .output = saved.substr(saved.find('\n') + 1)});
  }
  return outcomes;
}

}  // namespace minispot::jtreg
