#include "launcher/command_line.h"

#include <unistd.h>

#include <algorithm>

#include "base/launcher_options.h"
#include "base/print.h"
#include "base/text.h"
#include "jdk/release/release.h"
#include "launcher/argument_files.h"
#include "launcher/wildcards.h"
#include "vm/option_reader.h"

namespace minispot {
namespace {

using enum OptionForm;
using Action = LaunchRequest::Action;
using Handler = std::function<void(const std::string& value)>;

constexpr const char* kOptionsVariable = "JDK_JAVA_OPTIONS";

class CommandLineReader {
 public:
  CommandLineReader() {
    request_.stack_size = flags.ThreadStackSize * kKiB;
    if (const char* from_environment = std::getenv("CLASSPATH")) class_path_ = from_environment;
    fill_table();
  }

  std::span<const Option> table() const { return table_; }

  LaunchRequest read(std::span<const std::string> given) {
    if (const char* text = std::getenv(kOptionsVariable)) {
      print_to(stderr, "NOTE: Picked up {}: {}\n", kOptionsVariable, text);
      for (const std::string& argument : split_options(text)) add_argument(argument);
      if (has_reached_main_) option_error("Cannot specify the main class or -jar in {}", kOptionsVariable);
    }
    for (const std::string& argument : given) add_argument(argument);

    request_.program_arguments = parse_options(table_, arguments_, [&](const std::string& other) { pass_on(other); });
    if (request_.mode == LaunchMode::None && !request_.program_arguments.empty()) take_main_operand();
    add_launch_properties();
    return std::move(request_);
  }

 private:
  void fill_table() {
    auto set_class_path = [this](const std::string& paths) { class_path_ = paths; };
    auto set_module_path = [this](const std::string& paths) { pass_on("--module-path=" + paths); };
    auto set_source_version = [this](const std::string& version) { source_version_ = version; };
    auto describe = [this](const std::string& module) {
      request_.action = Action::DescribeModule;
      request_.described_module = module;
    };
    auto validate = [this](const std::string& /*value*/) {
      request_.action = Action::BootOnly;
      pass_on("-Djdk.module.validation=true");
    };
    auto show_resolution = [this](const std::string& /*value*/) { pass_on("-Djdk.module.showModuleResolution=true"); };
    auto show_settings = [this](const std::string& category) { request_.shown_settings = category; };
    auto ignore = [](const std::string& /*value*/) {};
    auto all_of = [](std::span<const std::string_view> names) { return std::vector(names.begin(), names.end()); };
    table_ = {
        {all_of(kClassPathOptions), Separate, "PATHS", "Where to find classes; folder/* means its jars",
         set_class_path},
        {{"-Djava.class.path="}, Joined, "", "", set_class_path},
        {all_of(kModulePathOptions), Separate, "PATHS", "Where to find modules", set_module_path},
        {{"-jar"}, Final, "FILE", "Run the main class of a jar", launches(LaunchMode::Jar)},
        {{"-m", "--module"}, Final, "MODULE[/CLASS]", "Run the main class of a module", launches(LaunchMode::Module)},
        {{kSourceOption}, Separate, "VERSION", "Run a source file as this version of Java", set_source_version},
        {{"--dry-run"}, Plain, "", "Load the main class, and stop", does(Action::LoadOnly)},
        {{"-Xss", "-ss"}, Joined, "", "", [this](auto& size) { set_stack_size(size); }},
        {{"-XX:ThreadStackSize="}, Joined, "", "", [this](auto& kilobytes) { set_stack_kilobytes(kilobytes); }},
        {{"-Xdiag"}, Plain, "", "", [this](auto&) { pass_on("-Dsun.java.launcher.diag=true"); }},
        {{"--disable-@files"}, Plain, "", "Stop expanding @FILE", ignore},  // `add_expanded` has seen it.
        {{"-splash:"}, Joined, "", "", ignore},
        {{"--list-modules"}, Plain, "", "List the modules, and stop", does(Action::ListModules)},
        {{"-d", "--describe-module"}, Separate, "MODULE", "Describe a module, and stop", describe},
        {{"--validate-modules"}, Plain, "", "Check the module path, and stop", validate},
        {{"--show-module-resolution"}, Plain, "", "Show how modules are resolved", show_resolution},
        {{"-XshowSettings"}, Qualified, "vm|properties|locale", "Show the settings, and go on", show_settings},
        {{"--print-home"}, Plain, "", "Print a JAVA_HOME that runs on minispot", does(Action::PrintHome)},
        {{"--version"}, Plain, "", "Print the version, and stop", does(Action::Version, Stream::Output)},
        {{"-version"}, Plain, "", "The same, on standard error", does(Action::Version)},
        {{"--full-version"}, Plain, "", "", does(Action::FullVersion, Stream::Output)},
        {{"-fullversion"}, Plain, "", "", does(Action::FullVersion)},
        {{"-Xinternalversion"}, Plain, "", "", does(Action::FullVersion, Stream::Output)},
        {{"--show-version"}, Plain, "", "Print the version, and go on", shows_version(Stream::Output)},
        {{"-showversion"}, Plain, "", "The same, on standard error", shows_version(Stream::Error)},
        {{"--help"}, Plain, "", "Print this help", does(Action::Help, Stream::Output)},
        {{"-h", "-?", "-help"}, Plain, "", "The same, on standard error", does(Action::Help)},
        {{"--help-extra"}, Plain, "", "List the -XX flags", does(Action::FlagHelp, Stream::Output)},
        {{"-X"}, Plain, "", "", does(Action::FlagHelp)},
    };
    for (std::string_view name : kSeparableVmOptions) {
      auto pass_joined = [this, name](const std::string& value) { pass_on(fmt::format("{}={}", name, value)); };
      table_.push_back({{name}, Separate, "a value", "", pass_joined});
    }
  }

  Handler launches(LaunchMode mode) {
    return [this, mode](const std::string& main) {
      request_.mode = mode;
      request_.main = main;
    };
  }

  Handler does(Action action, Stream stream = Stream::Error) {
    return [this, action, stream](const std::string& /*value*/) {
      request_.action = action;
      request_.stream = stream;
    };
  }

  Handler shows_version(Stream stream) {
    return [this, stream](const std::string& /*value*/) {
      request_.shows_version = true;
      request_.stream = stream;
    };
  }

  void pass_on(const std::string& option) { request_.vm_options.push_back(option); }

  void set_stack_size(const std::string& size) {
    request_.stack_size = parse_stack_size(size);
    pass_on("-Xss" + size);
  }

  void set_stack_kilobytes(const std::string& kilobytes) {
    const std::optional<uint64_t> number = parse_size(kilobytes);
    set_stack_size(number ? fmt::format("{}k", *number) : kilobytes);
  }

  // `@file` is expanded only before the main class, so this has to see where the options end.
  void add_argument(const std::string& argument) {
    if (!argument.starts_with('@') || argument.size() == 1 || has_reached_main_ || !expands_files_) {
      add_expanded(argument);
    } else if (argument.starts_with("@@")) {
      add_expanded(argument.substr(1));
    } else {
      for (const std::string& each : split_argument_file(read_option_file(argument.substr(1)))) add_expanded(each);
    }
  }

  void add_expanded(const std::string& argument) {
    arguments_.push_back(argument);
    if (argument == "--disable-@files") expands_files_ = false;
    if (std::exchange(awaits_value_, false)) return;
    has_reached_main_ |= !argument.starts_with('-') || argument.starts_with("--module=");
    awaits_value_ = std::ranges::any_of(table_, [&](const Option& option) {
      return option.form == Separate && std::ranges::count(option.spellings, argument) != 0;
    });
  }

  void take_main_operand() {
    if (!class_path_ && source_version_.empty()) class_path_ = ".";  // With --source, `java` too leaves it empty.
    std::vector<std::string>& operands = request_.program_arguments;
    const bool is_source = operands.front().ends_with(".java") && access(operands.front().c_str(), F_OK) == 0;
    if (!is_source && source_version_.empty()) {
      request_.mode = LaunchMode::Class;
      request_.main = operands.front();
      operands.erase(operands.begin());
      return;
    }
    // The compiler's launcher takes the file as its first argument.
    request_.mode = LaunchMode::Source;
    use_chosen_jdk();
    request_.main = release().source_launcher;
    if (release().reads_launcher_mode) pass_on("-Dsun.java.launcher.mode=source");
    pass_on("--add-modules=ALL-DEFAULT");
    if (!source_version_.empty()) pass_on("-Djdk.internal.javac.source=" + source_version_);
  }

  void add_launch_properties() {
    if (request_.mode == LaunchMode::Jar) {
      pass_on("-Djava.class.path=" + request_.main);
    } else if (class_path_) {
      pass_on("-Djava.class.path=" + expand_wildcards(*class_path_));
    }
    if (request_.mode == LaunchMode::Module) {
      pass_on("-Djdk.module.main=" + request_.main.substr(0, request_.main.find('/')));
    }
    if (request_.mode != LaunchMode::None) {
      const char* gap = request_.program_arguments.empty() ? "" : " ";
      pass_on("-Dsun.java.command=" + request_.main + gap + join(request_.program_arguments, " "));
    }
    pass_on("-Dsun.java.launcher=SUN_STANDARD");
  }

  std::vector<Option> table_;
  LaunchRequest request_;
  std::optional<std::string> class_path_;
  std::string source_version_;

  std::vector<std::string> arguments_;  // With the files expanded.
  bool expands_files_ = true;
  bool awaits_value_ = false;
  bool has_reached_main_ = false;
};

}  // namespace

LaunchRequest read_command_line(std::span<const std::string> arguments) { return CommandLineReader().read(arguments); }

std::string usage() {
  return fmt::format(
      "Usage: minispot [OPTIONS] CLASS [ARGUMENTS]\n"
      "       minispot [OPTIONS] -jar FILE [ARGUMENTS]\n"
      "       minispot [OPTIONS] -m MODULE[/CLASS] [ARGUMENTS]\n"
      "       minispot [OPTIONS] FILE.java [ARGUMENTS]\n"
      "\nRuns a Java program. @FILE stands for the arguments in that file.\n\n{}\nOptions of the VM:\n{}",
      describe_options(CommandLineReader().table()), describe_vm_options());
}

}  // namespace minispot
