// What a `minispot` command line asks for.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace minispot {

// The numbers are those of sun.launcher.LauncherHelper.
enum class LaunchMode { None, Class, Jar, Module, Source };

enum class Stream { Output, Error };

struct LaunchRequest {
  enum class Action {
    Run,
    LoadOnly,
    Help,
    FlagHelp,
    Version,
    FullVersion,
    PrintHome,
    ListModules,
    DescribeModule,
    BootOnly
  };

  Action action = Action::Run;
  Stream stream = Stream::Error;  // For the help and the version.
  bool shows_version = false;
  std::optional<std::string> shown_settings;  // The category of -XshowSettings.
  std::string described_module;

  LaunchMode mode = LaunchMode::None;
  std::string main;  // A class, a jar, or a module with perhaps a class.
  std::vector<std::string> program_arguments;
  std::vector<std::string> vm_options;
  size_t stack_size = 0;  // Of the main thread.
};

// `arguments` is without the program's name. Also reads JDK_JAVA_OPTIONS, CLASSPATH and the files that `@` names.
// Throws OptionError.
LaunchRequest read_command_line(std::span<const std::string> arguments);

std::string usage();

}  // namespace minispot
