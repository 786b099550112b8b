#include "vm/options.h"

#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "base/compile_commands.h"
#include "base/environment.h"
#include "base/java_release.h"
#include "base/print.h"
#include "base/stress_trigger.h"
#include "base/text.h"
#include "base/warning.h"
#include "c2/compiler.h"
#include "classfile/class_path.h"
#include "classfile/descriptor.h"
#include "classfile/java_home.h"
#include "explain/logs.h"
#include "runtime/classes/strings.h"
#include "runtime/sampling/samples.h"
#include "vm/flag_parser.h"
#include "vm/flag_values.h"
#include "vm/home/own_home.h"
#include "vm/method_counts.h"
#include "vm/option_reader.h"
#include "vm/tiering_logs.h"

namespace minispot {
namespace {

constexpr int kHighestTier = 4;
constexpr int64_t kClientCompileThreshold = 1500;
constexpr std::string_view kSystemLibraryPath =
    "/usr/java/packages/lib:/usr/lib/x86_64-linux-gnu/jni:/lib/x86_64-linux-gnu:/usr/lib/x86_64-linux-gnu:"
    "/usr/lib/jni:/lib:/usr/lib";

std::vector<std::string> options_built_into(const std::string& jdk) {
  std::string error;
  const std::unique_ptr<ModuleImage> image = ModuleImage::open(jdk + "/lib/modules", error);
  if (image == nullptr) throw OptionError{error};
  return split_options(std::string(image->built_in_options()));
}

void append_options_from(const char* variable, std::vector<std::string>& arguments) {
  const std::string text = environment_variable(variable);
  if (text.empty()) return;
  print_to(stderr, "Picked up {}: {}\n", variable, text);
  std::ranges::move(split_options(text), std::back_inserter(arguments));
}

// Replaces -XX:VMOptionsFile= and -XX:Flags= by what their files hold. Those of the second are written without -XX:.
std::vector<std::string> with_files_expanded(const std::vector<std::string>& arguments,
                                             const std::string& from_file = "") {
  std::vector<std::string> expanded;
  for (const std::string& argument : arguments) {
    const bool is_flags_file = argument.starts_with("-XX:Flags=");
    if (!is_flags_file && !argument.starts_with("-XX:VMOptionsFile=")) {
      expanded.push_back(argument);
      continue;
    }
    if (!is_flags_file && !from_file.empty())
      option_error("The options file '{}' names another, which it may not", from_file);
    const std::string path = argument.substr(argument.find('=') + 1);
    const std::string text = read_option_file(path);
    std::vector<std::string> options;
    for (std::string_view line : split(text, '\n')) {
      if (is_flags_file) line = line.substr(0, line.find('#'));
      for (const std::string& option : split_options(std::string(line)))
        options.push_back(is_flags_file ? "-XX:" + option : option);
    }
    std::ranges::move(is_flags_file ? options : with_files_expanded(options, path), std::back_inserter(expanded));
  }
  return expanded;
}

// These concern the reading of all options, wherever they stand.
void heed_flags_about_options(const std::vector<std::string>& arguments) {
  std::vector<std::string_view> settings;
  for (const std::string_view argument : arguments) {
    if (argument.starts_with("-XX:")) settings.push_back(argument.substr(argument.find(':') + 1));
  }
  for (const std::string_view setting : settings) {
    const std::string_view name = setting.substr(std::min<size_t>(setting.size(), 1));
    if (name == "PrintWarnings" || name == "DisplayVMOutputToStdout" || name == "PrintVMOptions" ||
        name == "PrintFlagsInitial")
      set_flag(flags, setting);
  }
  if (flags.PrintVMOptions) {
    for (const std::string_view setting : settings) print_log(fmt::format("VM option '{}'\n", setting));
  }
  if (flags.PrintFlagsInitial) {
    print_log(describe_flag_values(Flags()));
    std::exit(0);
  }
}

void warn_of_unread_flags_file(const std::vector<std::string>& arguments) {
  const auto names_file = [](const std::string& argument) { return argument.starts_with("-XX:Flags="); };
  if (std::ranges::any_of(arguments, names_file) || access(".hotspotrc", F_OK) != 0) return;
  warn(".hotspotrc file is present but has been ignored.  Run with -XX:Flags=.hotspotrc to load the file.");
}

// What the launcher adds is no part of the VM's input.
bool comes_from_launcher(const std::string& argument) {
  return argument.starts_with("-Djava.class.path=") || argument.starts_with("-Dsun.java.command=") ||
         argument.starts_with("-Dsun.java.launcher");
}

void read_compiler_directives() {
  const std::string& file = flags.CompilerDirectivesFile;
  if (const std::string fault = compile_commands.add_directives(read_option_file(file)); !fault.empty()) {
    option_error("Parsing of compiler directives failed: {}, {}", file, fault);
  }
  print_to(stdout, "{} compiler directives added\n", compile_commands.directive_count());
}

void read_compile_commands() {
  const auto add_lines = [](std::string text) {
    std::ranges::replace(text, '\r', '\n');
    for (std::string_view line : split(text, '\n'))
      print_to(stdout, "{}", compile_commands.add(line.substr(0, line.find('#'))));
  };
  std::ranges::for_each(flags.CompileCommand, add_lines);
  print_to(stdout, "{}", compile_commands.add_compile_only(join(flags.CompileOnly, ",")));
  if (!flags.CompileCommandFile.empty()) {
    add_lines(read_option_file(flags.CompileCommandFile));
  } else if (access(".hotspot_compiler", F_OK) == 0) {
    warn("ignoring .hotspot_compiler; name it with -XX:CompileCommandFile to use it");
  }
  if (!flags.CompilerDirectivesFile.empty()) read_compiler_directives();
  std::fflush(stdout);
}

void check_flags() {
  if (flags.TieredStopAtLevel > kHighestTier) option_error("TieredStopAtLevel must be from 0 to {}", kHighestTier);
  if (flags.StressInterval < 1) option_error("StressInterval must be at least 1");
  if (flags.CounterHalfLifeTime == 0) option_error("CounterHalfLifeTime must be at least 1");
  for (const std::string& pass : flags.DisablePass) {
    if (!c2::can_disable(pass)) option_error("DisablePass: '{}' is no pass that can be turned off", pass);
  }
  if (flags.TieredStopAtLevel == 0 || flags.CompileThresholdScaling == 0) flags.UseCompiler = false;
  if (!flags.UseCompiler) flags.UseInterpreter = true;
  if (flags.MaxMetaspaceSize != 0) flags.MetaspaceSize = std::min(flags.MetaspaceSize, flags.MaxMetaspaceSize);
  check_flags_agree(flags);
  if (flags.NeverActAsServerClassMachine && flags.CompileThreshold == Flags().CompileThreshold) {
    flags.CompileThreshold = kClientCompileThreshold;
  }
}

// The library would start these, and then fail in some way that does not name the cause.
void refuse_absent_features(const VmOptions& options) {
  for (const auto& [name, value] : options.properties) {
    const bool names_folders = !value.empty() && value != "\"\"";
    if ((name == "java.ext.dirs" || name == "java.endorsed.dirs") && names_folders) {
      option_error("-D{}={} is not supported; use the class path or --upgrade-module-path", name, value);
    }
    if (!name.starts_with("jdk.module.addmods.")) continue;
    for (const std::string_view module : split(value, ',')) {
      if (module == "jdk.incubator.foreign")
        option_error("{} is not supported; use java.lang.foreign, of JDK 25", module);
    }
  }
}

bool configures_management_agent(const Property& property) { return property.name.starts_with("com.sun.management"); }

// The boot loader reads its patches before the library could object.
void refuse_second_base_patch(const VmOptions& options) {
  const auto patches_base = [](const Property& property) {
    return property.name.starts_with("jdk.module.patch.") && property.value.starts_with("java.base=");
  };
  if (std::ranges::count_if(options.properties, patches_base) > 1) {
    option_error("Cannot specify java.base more than once to --patch-module");
  }
}

std::string mode_name() {
  if (!flags.UseCompiler) return "interpreted mode";
  const bool is_c1_alone = flags.NeverActAsServerClassMachine || flags.TieredStopAtLevel == 1;
  return std::string(flags.UseInterpreter ? "mixed mode" : "compiled mode") + (is_c1_alone ? ", emulated-client" : "");
}

std::string home_for_program(const VmOptions& options) {
  // jlink and jpackage copy the JDK's files, and refuse one that was changed. With -Djava.home no home is needed.
  const std::string* module = options.main_module();
  const bool copies_jdk = module != nullptr && (*module == "jdk.jlink" || *module == "jdk.jpackage");
  if (copies_jdk || options.find_property("java.home") != nullptr) return options.java_home;
  if (std::string home = own_home_for(options.java_home, HomeCheck::Quick); !home.empty()) return home;
  warn("java.home names the JDK, whose java is not minispot: {}", describe_lack_of_home());
  return options.java_home;
}

void add_path_properties(VmOptions& options) {
  auto set_default = [&](std::string_view name, std::string_view value) {
    if (options.find_property(name) == nullptr) options.set_property(name, value);
  };
  const std::string user_libraries = environment_variable("LD_LIBRARY_PATH");
  set_default("java.library.path",
              fmt::format("{}{}{}", user_libraries, user_libraries.empty() ? "" : ":", kSystemLibraryPath));
  set_default("java.class.path", environment_variable("CLASSPATH"));
  const std::string home = home_for_program(options);
  set_default("java.home", home);
  const std::string* more_boot_libraries = options.find_property("sun.boot.library.path");
  options.set_property("sun.boot.library.path",
                       home + "/lib" + (more_boot_libraries != nullptr ? ":" + *more_boot_libraries : ""));
}

// These describe the VM or stand for other options, so -D has no say.
void add_fixed_properties(VmOptions& options) {
  const auto fix = [&](std::string_view name, std::string_view value) {
    std::erase_if(options.properties, [&](const Property& property) { return property.name == name; });
    if (!value.empty()) options.set_property(name, value);
  };
  // JMH gives its compiler hints only to a VM whose name has a word that it knows.
  fix("java.vm.name", "minispot 64-Bit Server VM for OpenJDK");
  fix("java.vm.vendor", "minispot");
  fix("java.vm.version", MINISPOT_VERSION);
  fix("java.vm.info", mode_name());
  fix("java.vm.specification.name", "Java Virtual Machine Specification");
  fix("java.vm.specification.vendor", "Oracle Corporation");
  fix("java.vm.specification.version", std::to_string(java_release));
  fix("jdk.debug", "release");
  fix("sun.management.compiler", flags.UseCompiler ? "minispot 64-Bit Tiered Compilers" : "");
  fix("jdk.boot.class.path.append", options.boot_class_path);
  // The library tells any value of these two flags from none.
  const auto is_given = [&](std::string_view start) {
    return std::ranges::any_of(options.input_arguments,
                               [&](const std::string& each) { return each.starts_with(start); });
  };
  fix("sun.nio.MaxDirectMemorySize",
      is_given("-XX:MaxDirectMemorySize=") ? std::to_string(flags.MaxDirectMemorySize) : "");
  if (is_given("-XX:AutoBoxCacheMax="))
    fix("java.lang.Integer.IntegerCache.high", std::to_string(flags.AutoBoxCacheMax));
}

void check_unsafe_access_mode(const VmOptions& options) {
  const std::string* mode = options.find_property("sun.misc.unsafe.memory.access");
  if (mode == nullptr || *mode == "allow" || *mode == "warn" || *mode == "debug" || *mode == "deny") return;
  option_error("Value specified to --sun-misc-unsafe-memory-access not recognized: '{}'", *mode);
}

void warn_of_old_log_options(const std::vector<std::string>& arguments) {
  for (const std::string& option : arguments) {
    if (option == "-XX:+PrintGC") warn("{} is deprecated. Will use -Xlog:gc instead.", option);
    if (option == "-XX:+PrintGCDetails") warn("{} is deprecated. Will use -Xlog:gc* instead.", option);
    if (option.starts_with("-Xloggc:"))
      warn("-Xloggc is deprecated. Will use -Xlog:gc{} instead.", option.substr(option.find(':')));
  }
}

}  // namespace

bool AssertionOptions::enabled_for(std::string_view class_name, bool is_system_class) const {
  auto last_rule = [&](std::string_view name, bool is_package) {
    return std::find_if(rules.rbegin(), rules.rend(),
                        [&](const AssertionRule& rule) { return rule.is_package == is_package && rule.name == name; });
  };
  if (auto rule = last_rule(class_name, false); rule != rules.rend()) return rule->enabled;
  // The nearest package decides. The unnamed package holds no others.
  std::string_view package = package_of(class_name);
  do {
    if (auto rule = last_rule(package, true); rule != rules.rend()) return rule->enabled;
    package = package_of(package);
  } while (!package.empty());
  return is_system_class ? system_default : user_default;
}

const std::string* VmOptions::find_property(std::string_view name) const {
  auto found = std::ranges::find(properties, name, &Property::name);
  return found != properties.end() ? &found->value : nullptr;
}

void VmOptions::set_property(std::string_view name, std::string_view value) {
  std::erase_if(properties, [&](const Property& property) { return property.name == name; });
  properties.push_back({std::string(name), std::string(value)});
}

const std::string& use_chosen_jdk() {
  static const std::string home = [] {
    JdkSearch search;
    const std::string loader = home_that_loaded_vm();
    if (!loader.empty()) search.java_home = loader;
    const JdkChoice choice = choose_jdk(search);
    // No other JDK may stand in for it.
    if (!loader.empty() && !choice.warning.empty()) option_error("{}/lib/modules is missing or damaged", loader);
    if (!choice.error.empty()) throw OptionError{choice.error};
    if (!choice.warning.empty()) print_to(stderr, "minispot: warning: {}\n", choice.warning);
    java_release = choice.jdk.release;
    return choice.jdk.home;
  }();
  return home;
}

std::optional<VmOptions> configure_vm(std::span<const std::string> given, bool ignore_unrecognized) try {
  std::vector<std::string> arguments = options_built_into(use_chosen_jdk());
  append_options_from("JAVA_TOOL_OPTIONS", arguments);
  arguments.insert(arguments.end(), given.begin(), given.end());
  append_options_from("_JAVA_OPTIONS", arguments);
  const std::vector<std::string> unexpanded = std::exchange(arguments, with_files_expanded(arguments));
  heed_flags_about_options(arguments);
  warn_of_unread_flags_file(unexpanded);
  warn_of_old_log_options(arguments);

  VmOptions options;
  options.java_home = use_chosen_jdk();
  read_vm_options(arguments, ignore_unrecognized, options, flags);
  std::ranges::remove_copy_if(arguments, std::back_inserter(options.input_arguments), comes_from_launcher);
  check_flags();
  refuse_absent_features(options);
  flags.ManagementServer |= std::ranges::any_of(options.properties, configures_management_agent);
  refuse_second_base_patch(options);
  check_unsafe_access_mode(options);
  read_compile_commands();
  add_path_properties(options);
  add_fixed_properties(options);

  if (flags.PrintCommandLineFlags) print_log(describe_changed_flags(flags));
  if (flags.PrintFlagsFinal) print_log(describe_flag_values(flags));
  if (std::optional<std::string> fault = start_logs(arguments, options.java_home, options.log_outputs))
    throw OptionError{*fault};
  return options;
} catch (const OptionError& error) {
  print_to(stderr, "Error: {}\n", error.message);
  return std::nullopt;
}

void finish_logs() {
  end_samples();
  report_method_counts();
  if (flags.PrintCodeCache) print_log(describe_code_cache());
  if (flags.PrintStringTableStatistics) print_log(describe_string_table());
  end_logs();
  print_stress_counts();
}

}  // namespace minispot
