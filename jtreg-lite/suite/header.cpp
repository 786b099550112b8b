#include "jtreg-lite/suite/header.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "jtreg-lite/support/error.h"

namespace minispot::jtreg {
namespace {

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
    std::string spaced(line);
    std::ranges::replace(spaced, '\t', ' ');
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

bool takes_separate_value(const std::string& flag) {
  static const Words kFlags = {"-cp",
                               "-classpath",
                               "--class-path",
                               "-p",
                               "--module-path",
                               "--add-modules",
                               "--add-exports",
                               "--add-opens",
                               "--add-reads",
                               "--patch-module",
                               "--limit-modules",
                               "--upgrade-module-path",
                               "--enable-native-access"};
  return contains(kFlags, flag);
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

class HeaderReader {
 public:
  HeaderReader(const Path& file, const JavaSource& source) : main_class_(source.main_class(file.stem())) {
    test_.file = fs::absolute(file).lexically_normal();
    test_.name = file;
    test_.source_path = {package_root(test_.file, source.package)};
    std::ranges::copy_if(source.comments, std::back_inserter(test_.jit_comments), [](const Comment& comment) {
      return !comment.is_block && trim(comment.text).starts_with("@jit");
    });
  }

  Test read(const std::vector<Tag>& tags) {
    try {
      for (const Tag& tag : tags) read_tag(tag);
      add_defaults();
    } catch (const Skip& skip) {
      test_.skip_reason = skip.what();
    } catch (const Error& error) {
      test_.error = fmt::format("bad header: {}", error.what());
    }
    return std::move(test_);
  }

 private:
  void read_tag(const Tag& tag) {
    if (contains({"test", "summary", "bug", "author", "comment"}, tag.name)) return;
    if (tag.name == "ignore") fail<Skip>("{}", trim("@ignore " + tag.text));
    const Words words = split_words(tag.text);
    if (tag.name == "requires") {
      test_.requirements.emplace_back(trim(tag.text));
    } else if (tag.name == "key") {
      test_.keys = concat({test_.keys, words});
    } else if (tag.name == "library") {
      for (const std::string& library : words) add_library(library);
    } else if (tag.name == "modules") {
      for (const std::string& module : words) add_module(module);
    } else if (tag.name == "run") {
      if (words.empty()) fail("@run has no action");
      add_action(words.front(), Words(words.begin() + 1, words.end()));
    } else if (tag.name == "build" || split(tag.name, '/').front() == "compile") {
      add_action(tag.name, words);
    } else {
      fail<Skip>("@{} is not supported", tag.name);
    }
  }

  void add_action(const std::string& action, const Words& words) {
    const std::vector<std::string_view> parts = split(action, '/');
    Run run;
    if (parts.front() != "main" && parts.front() != "compile" && parts.front() != "build") {
      fail<Skip>("@run {} is not supported", parts.front());
    }
    for (const std::string_view option : std::span(parts).subspan(1)) read_action_option(option, run);
    if (parts.front() == "build") {
      for (const std::string& name : words) add_class(name);
    } else if (parts.front() == "compile") {
      add_compile_step(words, run.expects_failure);
    } else {
      add_run(std::move(run), words);
    }
  }

  static void read_action_option(std::string_view option, Run& run) {
    constexpr std::string_view kTimeout = "timeout=";
    if (option == "fail") {
      run.expects_failure = true;
    } else if (option.starts_with(kTimeout)) {
      const std::optional<double> seconds = parse_number(option.substr(kTimeout.size()));
      if (!seconds || *seconds < 0) fail("/{} is not a number of seconds", option);
      run.timeout_seconds = *seconds == 0 ? HUGE_VAL : *seconds;
    } else if (option != "othervm") {
      fail<Skip>("/{} is not supported", option);
    }
  }

  void add_run(Run run, const Words& words) {
    auto main = words.begin();
    while (main != words.end() && main->starts_with('-') && !contains({"-jar", "-m", "--module"}, *main)) {
      main += takes_separate_value(*main) && main + 1 != words.end() ? 2 : 1;
    }
    if (main == words.end()) fail("@run main names no class");
    run.flags.assign(words.begin(), main);
    run.main_and_arguments.assign(main, words.end());
    test_.runs.push_back(std::move(run));
  }

  void add_compile_step(const Words& words, bool expects_failure) {
    CompileStep step{.expects_failure = expects_failure};
    for (const std::string& word : words) {
      if (word.ends_with(".jasm") || word.ends_with(".jcod")) fail<Skip>("@compile of {} is not supported", word);
      if (word.ends_with(".java")) {
        step.files.push_back(test_.file.parent_path() / word);
      } else {
        step.options.push_back(word);
      }
    }
    if (step.files.empty()) fail("@compile names no .java file");
    test_.compile_steps.push_back(std::move(step));
  }

  void add_library(const std::string& name) {
    const Path library = name.starts_with('/') ? suite_root() / name.substr(1) : test_.file.parent_path() / name;
    if (!fs::exists(library)) fail("@library {}: there is no {}", name, library.string());
    test_.source_path.push_back(library.lexically_normal());
  }

  Path suite_root() const {
    for (Path folder = test_.file.parent_path(); folder.has_relative_path(); folder = folder.parent_path()) {
      if (fs::exists(folder / "TEST.ROOT")) return folder;
    }
    fail("a @library starts with /, but no folder above the test has a file TEST.ROOT");
  }

  // MODULE, MODULE/PACKAGE, or that with ":open" or ":+open".
  void add_module(const std::string& entry) {
    const std::vector<std::string_view> parts = split(entry, ':');
    test_.module_flags.push_back(fmt::format("--add-modules={}", split(parts.front(), '/').front()));
    if (!contains_text(parts.front(), "/")) return;
    test_.module_flags.push_back(fmt::format("--add-exports={}=ALL-UNNAMED", parts.front()));
    if (parts.size() > 1) test_.module_flags.push_back(fmt::format("--add-opens={}=ALL-UNNAMED", parts.front()));
  }

  // The sources of a class, or of `package.*`.
  std::vector<Path> sources_of(std::string name) const {
    name = name.substr(0, name.find('$'));
    std::ranges::replace(name, '.', '/');
    std::vector<Path> files;
    for (const Path& root : test_.source_path) {
      const Path file = root / (name + ".java");
      if (fs::exists(file)) return {file};
      if (!name.ends_with('*') || !fs::is_directory(file.parent_path())) continue;
      std::ranges::copy_if(fs::directory_iterator(file.parent_path()), std::back_inserter(files),
                           [](const Path& each) { return each.extension() == ".java"; });
    }
    return files;
  }

  void add_class(const std::string& name) {
    const std::vector<Path> files = sources_of(name);
    if (files.empty() && name != main_class_) fail("@build {}: there is no source for it", name);
    built_.insert(files.begin(), files.end());
  }

  void add_defaults() {
    if (test_.runs.empty() && test_.compile_steps.empty()) test_.runs.push_back({.main_and_arguments = {main_class_}});
    for (const Run& run : test_.runs) {
      const std::vector<Path> files = sources_of(run.main_and_arguments.front());
      built_.insert(files.empty() ? test_.file : files.front());
    }
    for (const CompileStep& step : test_.compile_steps) {
      for (const Path& file : step.files) built_.erase(file.lexically_normal());
    }
    if (built_.empty()) return;
    // javac refuses to export a package of the JDK together with --release.
    const Words options = test_.module_flags.empty() ? Words{"--release", "17"} : Words{};
    test_.compile_steps.push_back({.options = options, .files = {built_.begin(), built_.end()}});
  }

  const std::string main_class_;
  Test test_;
  std::set<Path> built_;
};

}  // namespace

std::optional<Test> read_header(const Path& file, const JavaSource& source, const Comment& comment) {
  if (!comment.is_block) return std::nullopt;
  const std::vector<Tag> tags = tags_in(comment);
  if (tags.empty() || tags.front().name != "test") return std::nullopt;
  return HeaderReader(file, source).read(tags);
}

Test test_without_header(const Path& file, const JavaSource& source) { return HeaderReader(file, source).read({}); }

}  // namespace minispot::jtreg
