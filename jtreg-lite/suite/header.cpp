// Reads the tests in a file from the tags of its jtreg headers. docs/testing.md lists them.

#include <algorithm>
#include <cmath>
#include <map>
#include <span>

#include "base/launcher_options.h"
#include "jtreg-lite/java/javac.h"
#include "jtreg-lite/suite/test.h"
#include "jtreg-lite/support/error.h"

namespace minispot::jtreg {
namespace {

using namespace std::string_view_literals;

// A shell script has its header in a run of lines that start with #. This makes a Java comment of each such run.
std::string comments_of_script(std::string_view text) {
  std::string comments = "/*";
  for (const std::string_view line : split(text, '\n')) {
    comments += line.starts_with('#') ? replace_all(line.substr(1), "*/", "") + "\n" : "*/ /*";
  }
  return comments + "*/";
}

struct Tag {
  std::string name;  // Without the @.
  std::string text;
};

// A tag starts at a word that starts with @, and runs to the next one.
std::vector<Tag> tags_in(const Comment& comment) {
  std::vector<Tag> tags;
  for (std::string_view line : split(comment.text, '\n')) {
    line = trim(line);
    line.remove_prefix(std::min(line.find_first_not_of('*'), line.size()));
    const std::string spaced = replace_all(line, "\t", " ");
    bool starts_line = true;
    for (const std::string_view word : split(trim(spaced), ' ')) {
      // Prose may mention an annotation, so there a tag has to start its line.
      const bool is_in_prose = !tags.empty() && (tags.back().name == "summary" || tags.back().name == "comment");
      if (word.starts_with('@') && (starts_line || !is_in_prose)) {
        tags.push_back({std::string(word.substr(1)), ""});
      } else if (!tags.empty()) {
        tags.back().text.append(word).append(" ");
      }
      starts_line = false;
    }
  }
  return tags;
}

Path package_root(const Path& file, const std::string& package) {
  Path root = file.parent_path();
  if (package.empty()) return root;
  const std::vector<std::string_view> parts = split(package, '.');
  for (auto part = parts.rbegin(); part != parts.rend(); ++part) {
    if (root.filename() != *part) return file.parent_path();
    root = root.parent_path();
  }
  return root;
}

// Whether a test that is compared with the reference can have this action.
bool is_plain(const Action& action) {
  if (!action.policy.empty() || !action.manager.empty() || !action.module.empty() || action.is_on_boot_class_path ||
      action.needs_native_code) {
    return false;
  }
  auto is_assembly = [](const std::string& word) { return word.ends_with(".jasm") || word.ends_with(".jcod"); };
  if (action.kind == Action::Kind::Compile) return std::ranges::none_of(action.run.main_and_arguments, is_assembly);
  return action.kind == Action::Kind::Main || action.kind == Action::Kind::Build;
}

class HeaderReader {
 public:
  HeaderReader(const Path& file, const JavaSource& source, const TreeSettings& tree)
      : main_class_(source.main_class(file.stem())) {
    test_.file = fs::absolute(file).lexically_normal();
    test_.name = file;
    test_.tree = tree;
    test_.source_path = {tree.is_for_jtreg ? test_.file.parent_path() : package_root(test_.file, source.package)};
    if (tree.is_in_group()) test_.source_path = {tree.group_root};
    std::ranges::copy_if(source.comments, std::back_inserter(test_.jit_comments), [](const Comment& comment) {
      return !comment.is_block && trim(comment.text).starts_with("@jit");
    });
  }

  Test read(const std::vector<Tag>& tags) {
    try {
      for (const Tag& tag : tags) read_tag(tag);
      add_defaults();
      if (!test_.follows_jtreg) plan_comparison();
    } catch (const Skip& skip) {
      test_.skip_reason = skip.what();
    } catch (const Error& error) {
      test_.error = fmt::format("bad header: {}", error.what());
    }
    return std::move(test_);
  }

 private:
  void read_tag(const Tag& tag) {
    if (tag.name == "test" && trim(tag.text).starts_with("id="))
      test_.id = split(trim(tag.text), ' ').front().substr(3);
    if (contains({"test", "summary", "bug", "author", "comment"}, tag.name)) return;
    if (tag.name == "ignore") fail<Skip>("{}", trim("@ignore " + tag.text));
    const bool runs_script = tag.name == "run" && trim(tag.text).starts_with("shell");
    const Words words = split_words(tag.text, runs_script ? '\'' : '"');
    if (tag.name == "requires") {
      test_.requirements.emplace_back(trim(tag.text));
    } else if (tag.name == "key") {
      test_.keys = concat({test_.keys, words});
    } else if (tag.name == "library") {
      for (const std::string& library : words) add_library(library);
    } else if (tag.name == "modules") {
      test_.modules = concat({test_.modules, words});
    } else if (tag.name == "run") {
      if (words.empty()) fail("@run has no action");
      if (words.size() == 1 && test_.tree.is_in_group())
        return;  // It only gives options, and the group names the class.
      add_action(words.front(), Words(words.begin() + 1, words.end()));
    } else if (tag.name == "build" || tag.name == "clean" || split(tag.name, '/').front() == "compile") {
      add_action(tag.name, words);
    } else {
      fail<Skip>("@{} is not supported", tag.name);
    }
  }

  void add_action(const std::string& name, const Words& words) {
    using enum Action::Kind;
    static const std::map<std::string_view, Action::Kind> kKinds = {
        {"main", Main},   {"driver", Driver},   {"testng", TestNg}, {"junit", JUnit},
        {"shell", Shell}, {"compile", Compile}, {"build", Build},   {"clean", Clean}};
    const std::vector<std::string_view> parts = split(name, '/');
    if (!kKinds.contains(parts.front())) fail<Skip>("@run {} is not supported", parts.front());
    Action action{.kind = kKinds.at(parts.front())};
    for (const std::string_view option : std::span(parts).subspan(1)) read_action_option(option, action);
    auto main = words.begin();
    while (action.is_run() && main != words.end() && main->starts_with('-') &&
           !contains({"-jar", "-m", "--module"}, *main)) {
      main += takes_separate_value(*main) && main + 1 != words.end() ? 2 : 1;
    }
    if (main == words.end()) fail("@run {} names no {}", parts.front(), action.kind == Compile ? "file" : "class");
    action.run.flags.assign(words.begin(), main);
    action.run.main_and_arguments.assign(main, words.end());
    test_.actions.push_back(std::move(action));
  }

  static void read_action_option(std::string_view option, Action& action) {
    const std::string_view name = option.substr(0, option.find('='));
    const std::string value(option.substr(std::min(name.size() + 1, option.size())));
    if (name == "fail") {
      action.run.expects_failure = true;
    } else if (name == "timeout") {
      const std::optional<double> seconds = parse_number(value);
      if (!seconds || *seconds < 0) fail("/{} is not a number of seconds", option);
      action.run.timeout_seconds = *seconds == 0 ? HUGE_VAL : *seconds;
    } else if (name == "policy" || name == "java.security.policy") {
      action.policy = name == "policy" ? "=" + value : value;
    } else if (name == "secure") {
      action.manager = value;
    } else if (name == "module") {
      action.module = value;
    } else if (name == "bootclasspath") {
      action.is_on_boot_class_path = true;
    } else if (name == "native") {
      action.needs_native_code = true;
    } else if (name != "othervm") {
      fail<Skip>("/{} is not supported", option);
    }
  }

  void add_library(const std::string& name) {
    const bool is_rooted = name.starts_with('/');
    if (is_rooted && test_.tree.root.empty()) {
      fail("a @library starts with /, but no folder above the test has a file TEST.ROOT");
    }
    Words tried;
    for (const Path& base : is_rooted ? test_.tree.library_roots : std::vector{test_.file.parent_path()}) {
      tried.push_back(normal_path(base / Path(name).relative_path()));
      if (fs::exists(tried.back())) return test_.source_path.push_back(tried.back());
    }
    fail("@library {}: there is no {}", name, join(tried, " or "));
  }

  // MODULE, MODULE/PACKAGE, or that with ":open" or ":+open".
  void add_module(const std::string& entry) {
    const std::vector<std::string_view> parts = split(entry, ':');
    test_.module_flags.push_back(fmt::format("--add-modules={}", split(parts.front(), '/').front()));
    if (!contains_text(parts.front(), "/")) return;
    test_.module_flags.push_back(fmt::format("--add-exports={}=ALL-UNNAMED", parts.front()));
    if (parts.size() > 1) test_.module_flags.push_back(fmt::format("--add-opens={}=ALL-UNNAMED", parts.front()));
  }

  // In a group, the path gives the name, and may start with a module that the test patches.
  std::string name_in_group() const {
    const std::string path = test_.file.lexically_relative(test_.home()).replace_extension();
    const std::string first = path.substr(0, path.find('/'));
    return contains_text(first, ".") ? first + "/" + main_class_ : main_class_;
  }

  void add_defaults() {
    const TreeSettings& tree = test_.tree;
    if (test_.modules.empty()) test_.modules = tree.modules;
    for (const std::string& module : test_.modules) add_module(module);
    for (const std::string& library : tree.libraries) add_library(library);
    if (tree.is_in_group() && std::ranges::none_of(test_.actions, &Action::is_run)) {
      if (!tree.library_classes.empty()) add_action("build", tree.library_classes);
      add_action(tree.group_action, {name_in_group()});
    } else if (test_.actions.empty() && test_.file.extension() == ".sh") {
      add_action("shell", {test_.file.filename()});
    } else if (!test_.has_action(Action::Kind::Compile) && std::ranges::none_of(test_.actions, &Action::is_run)) {
      add_action("main", {main_class_});
    }
    test_.follows_jtreg = tree.is_for_jtreg || !std::ranges::all_of(test_.actions, is_plain);
  }

  void add_compile_step(const Run& run) {
    CompileStep step{.expects_failure = run.expects_failure};
    for (const std::string& word : run.main_and_arguments) {
      if (word.ends_with(".java")) {
        step.files.push_back(test_.file.parent_path() / word);
      } else {
        step.options.push_back(word);
      }
    }
    if (step.files.empty()) fail("@compile names no .java file");
    test_.compile_steps.push_back(std::move(step));
  }

  // Sorts the actions into compile steps and runs.
  void plan_comparison() {
    std::set<Path> built;
    for (const Action& action : test_.actions) {
      if (action.kind == Action::Kind::Compile) add_compile_step(action.run);
      if (action.is_run()) test_.runs.push_back(action.run);
      for (const std::string& name : action.classes()) {
        const std::vector<Path> files = sources_of(name, test_.source_path);
        if (files.empty() && action.is_run()) built.insert(test_.file);
        if (files.empty() && !action.is_run() && name != main_class_)
          fail("@build {}: there is no source for it", name);
        built.insert(files.begin(), files.end());
      }
    }
    for (const CompileStep& step : test_.compile_steps) {
      for (const Path& file : step.files) built.erase(file.lexically_normal());
    }
    if (built.empty()) return;
    // javac refuses to export a package of the JDK together with --release.
    const Words options =
        test_.module_flags.empty() ? Words{"--release", std::to_string(chosen_jdk().release)} : Words{};
    test_.compile_steps.push_back({.options = options, .files = {built.begin(), built.end()}});
  }

  const std::string main_class_;
  Test test_;
};

}  // namespace

std::vector<Test> read_tests(const Path& file) {
  const std::string text = read_file(file);
  if (contains_text(text, "@\0t\0e\0s\0t"sv)) {
    return {{.file = file, .name = file, .error = "the file is in UTF-16; save it as UTF-8"}};
  }
  const TreeSettings tree = TreeSettings::of(fs::absolute(file).lexically_normal().parent_path());
  const bool is_script = file.extension() == ".sh";
  const bool needs_no_header = tree.is_in_group() && !is_script && file.filename() != "module-info.java";
  if (is_script ? !tree.is_for_jtreg : !needs_no_header && !contains_text(text, "@test")) return {};
  const JavaSource source(is_script ? comments_of_script(text) : text);
  std::vector<Test> tests;
  for (const Comment& comment : source.comments) {
    const std::vector<Tag> tags = comment.is_block ? tags_in(comment) : std::vector<Tag>();
    if (tags.empty() || tags.front().name != "test") continue;
    Test test = HeaderReader(file, source, tree).read(tags);
    if (test.id.empty()) test.id = fmt::format("id{}", tests.size());
    tests.push_back(std::move(test));
    if (tests.size() > 1) tests.back().name += fmt::format("#{}", tests.size());
  }
  if (tests.empty() && needs_no_header) tests.push_back(HeaderReader(file, source, tree).read({}));
  return tests;
}

Test plain_test(const Path& file, const Words& arguments) {
  Test test = HeaderReader(file, JavaSource(read_file(file)), {}).read({});
  test.runs.front().main_and_arguments = concat({test.runs.front().main_and_arguments, arguments});
  return test;
}

}  // namespace minispot::jtreg
