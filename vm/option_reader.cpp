#include "vm/option_reader.h"

#include <algorithm>
#include <map>

#include "base/suggestion.h"
#include "base/warning.h"
#include "classfile/descriptor.h"
#include "vm/flag_parser.h"
#include "vm/hotspot_flags.h"
#include "vm/log_options.h"

namespace minispot {
namespace {

using enum OptionForm;

constexpr size_t kSmallestStack = 136 * kKiB;
constexpr size_t kLargestStack = 1 * kGiB;
constexpr std::string_view kIgnoreUnrecognized = "-XX:+IgnoreUnrecognizedVMOptions";

Option without_effect(std::string_view spelling) {
  return {{spelling}, Plain, "", "", [spelling](const std::string& /*value*/) { warn_of_no_effect(spelling); }};
}

Option ignored(std::vector<std::string_view> spellings, OptionForm form) {
  return {std::move(spellings), form, "", "", [](const std::string& /*value*/) {}};
}

bool stands_for_module_option(const std::string& property) {
  return std::ranges::any_of(
      std::array{"path", "upgrade.path", "limitmods", "addmods", "addreads", "addexports", "addopens", "patch",
                 "enable.native.access", "illegal.native.access"},
      [&](const char* option) { return (property + ".").starts_with(fmt::format("jdk.module.{}.", option)); });
}

class OptionReader {
 public:
  OptionReader(VmOptions& options, Flags& flags) : options_(options), flags_(flags) {}
  OptionReader(const OptionReader&) = delete;

  std::span<const Option> table() const { return table_; }

  void read(std::span<const std::string> arguments, bool ignore_unrecognized) {
    // It also covers the options before it.
    flags_.IgnoreUnrecognizedVMOptions |= std::ranges::count(arguments, kIgnoreUnrecognized) != 0;
    auto unknown = [&](const std::string& argument) {
      const bool is_nonstandard = argument.starts_with("-X") || argument.starts_with('_');
      if (!flags_.IgnoreUnrecognizedVMOptions && !(ignore_unrecognized && is_nonstandard)) reject_unknown(argument);
    };
    std::vector<std::string> rest = parse_options(table_, arguments, unknown);
    while (!rest.empty()) {
      unknown(rest.front());
      rest = parse_options(table_, std::span(rest).subspan(1), unknown);
    }
    if (flags_.PrintGCDetails) read_log_option("gc*:" + collection_log_file_, options_.log_outputs, flags_);
  }

 private:
  std::vector<Option> make_table() {
    auto set_property = [this](const std::string& definition) { read_property(definition); };
    auto asserts = [this](bool enabled) { return [=, this](auto& scope) { read_assertion_scope(scope, enabled); }; };
    auto jdk_asserts = [this](bool enabled) {
      return [=, this](auto&) { options_.assertions.system_default = enabled; };
    };
    auto append_boot_path = [this](const std::string& paths) {
      options_.boot_class_path += (options_.boot_class_path.empty() ? "" : ":") + paths;
    };
    auto set_stack = [this](const std::string& size) { flags_.ThreadStackSize = parse_stack_size(size) / kKiB; };
    auto set_code_cache = [this](const std::string& size) { set_flag(flags_, "ReservedCodeCacheSize=" + size); };
    auto set_any_flag = [this](const std::string& setting) { read_flag(setting); };
    auto read_log = [this](const std::string& text) { read_log_option(text, options_.log_outputs, flags_); };
    auto read_log_file = [this, read_log](const std::string& file) {
      collection_log_file_ = "\"" + file + "\"";
      read_log("gc:" + collection_log_file_);
    };
    auto log_bindings = [read_log](const std::string& /*none*/) { read_log("jni+resolve=debug"); };
    auto add_agent = [this](AgentRequest kind, char before_options) {
      return [=, this](const std::string& text) { read_agent(kind, text, before_options); };
    };
    auto add_agent_by_path = add_agent({.library = "", .is_path = true}, '=');
    auto add_java_agent = [this](const std::string& text) {
      options_.agents.push_back({.library = "instrument", .options = text});
      adds_property("", "", "jdk.module.addmods.", "").apply("java.instrument");
    };
    return {
        // Classes
        {{"-D"}, Joined, "NAME=VALUE", "Set a system property", set_property},
        {{"-ea", "-enableassertions"}, Qualified, "PACKAGE...|CLASS", "Enable assertions", asserts(true)},
        {{"-da", "-disableassertions"}, Qualified, "PACKAGE...|CLASS", "Disable assertions", asserts(false)},
        {{"-esa", "-enablesystemassertions"},
         Plain,
         "",
         "Enable assertions in the JDK's own classes",
         jdk_asserts(true)},
        {{"-dsa", "-disablesystemassertions"}, Plain, "", "Disable them", jdk_asserts(false)},
        {{"-Xbootclasspath/a:"}, Joined, "PATHS", "Add jars and folders to the boot class path", append_boot_path},
        sets_flags({"--enable-preview"}, {"+EnablePreview"}, "Accept classes that use preview features"),
        sets_flags({"--finalization=disabled"}, {"-Finalization"}, "Never run finalize()"),
        sets_flags({"--finalization=enabled"}, {"+Finalization"}, ""),
        sets_flags({"-Xverify:none", "-noverify"}, {"-BytecodeVerificationRemote", "-BytecodeVerificationLocal"},
                   "Verify no classes"),
        sets_flags({"-Xverify:all", "-Xverify", "-verify"},
                   {"+BytecodeVerificationRemote", "+BytecodeVerificationLocal"}, "Verify the JDK's classes too"),
        sets_flags({"-Xverify:remote", "-verifyremote"}, {"+BytecodeVerificationRemote", "-BytecodeVerificationLocal"},
                   ""),
        sets_flags({"-Xshare:auto"}, {"+UseSharedSpaces", "-RequireSharedSpaces"}, ""),
        sets_flags({"-Xshare:off"}, {"-UseSharedSpaces", "-RequireSharedSpaces"}, "Start without the boot image"),
        sets_flags({"-Xshare:on"}, {"+UseSharedSpaces", "+RequireSharedSpaces"}, "Start with it, or fail"),
        sets_flags({"-Xshare:dump"}, {"+DumpSharedSpaces"}, "Make the boot image, and exit"),
        without_effect("-Xnoclassgc"),
        without_effect("-noclassgc"),
        without_effect("-Xfuture"),
        // Modules
        sets_property("--module-path", "PATHS", "jdk.module.path", ""),
        sets_property("--upgrade-module-path", "PATHS", "jdk.module.upgrade.path", "Where to find upgraded modules"),
        sets_property("--limit-modules", "MODULES", "jdk.module.limitmods", "Hide all other modules"),
        adds_property("--add-modules", "MODULES", "jdk.module.addmods.", "Resolve these modules too"),
        adds_property("--add-reads", "MODULE=TARGETS", "jdk.module.addreads.", "Let a module read others"),
        adds_property("--add-exports", "MODULE/PACKAGE=TARGETS", "jdk.module.addexports.", "Export a package"),
        adds_property("--add-opens", "MODULE/PACKAGE=TARGETS", "jdk.module.addopens.", "Open a package"),
        adds_property("--patch-module", "MODULE=PATHS", "jdk.module.patch.", "Add or replace a module's classes"),
        adds_property("--enable-native-access", "MODULES", "jdk.module.enable.native.access.", ""),
        sets_property("--illegal-native-access", "allow|warn|deny", "jdk.module.illegal.native.access", ""),
        sets_property("--sun-misc-unsafe-memory-access", "allow|warn|debug|deny", "sun.misc.unsafe.memory.access", ""),
        ignored({"--illegal-access="}, Joined),
        // Memory
        sets_size({"-Xmx", "-mx"}, flags_.MaxHeapSize, "The heap's limit, such as 512m"),
        sets_size({"-Xms", "-ms"}, flags_.InitialHeapSize, "The heap's first size"),
        sets_size({"-Xmn"}, flags_.NewSize, "The young generation's size"),
        {{"-Xss", "-ss"}, Joined, "SIZE", "The size of a thread's stack", set_stack},
        {{"-Xmaxjitcodesize"}, Joined, "", "", set_code_cache},
        sets_free_ratio("-Xminf", "MinHeapFreeRatio"),
        sets_free_ratio("-Xmaxf", "MaxHeapFreeRatio"),
        // Modes
        sets_flags({"-Xint"}, {"+UseInterpreter", "-UseCompiler"}, "Only interpret"),
        sets_flags({"-Xcomp"}, {"-UseInterpreter", "+UseCompiler", "-BackgroundCompilation"},
                   "Compile each method before it runs"),
        sets_flags({"-Xmixed"}, {"+UseInterpreter", "+UseCompiler"}, "Compile the hot methods (the default)"),
        sets_flags({"-Xbatch"}, {"-BackgroundCompilation"}, "Wait for each compilation"),
        sets_flags({"-client"}, {"+NeverActAsServerClassMachine"}, "Compile with C1 alone"),
        sets_flags({"-server"}, {"-NeverActAsServerClassMachine"}, "Compile with C1 and C2 (the default)"),
        sets_flags({"-Xrs"}, {"+ReduceSignalUsage"}, "Leave SIGINT, SIGTERM and SIGHUP alone"),
        {{"-XX:"}, Joined, "+FLAG|-FLAG|FLAG=VALUE", "Set a flag; --help-extra lists them", set_any_flag},
        // Diagnostics
        sets_flags({"-verbose", "-verbose:class"}, {"+TraceClassLoading"}, "Print each class loaded"),
        sets_flags({"-verbosegc", "-verbose:gc"}, {"+PrintGC"}, "Print each collection"),
        {{"-Xlog"}, Qualified, "TAGS[:FILE]", "Logs such as gc* or class+load; -Xlog:help lists them", read_log},
        {{"-Xloggc:"}, Joined, "", "", read_log_file},
        {{"-verbose:jni"}, Plain, "", "Print each native method that is bound", log_bindings},
        without_effect("-verbose:module"),
        without_effect("-Xprof"),
        sets_flags({"-Xcheck:jni"}, {"+CheckJNICalls"}, "Check how native code uses JNI"),
        ignored({"-Xdebug", "-Xnoagent"}, Plain),
        // Agents
        {{"-javaagent:"}, Joined, "JAR[=OPTIONS]", "Load a java.lang.instrument agent", add_java_agent},
        {{"-agentlib:"}, Joined, "NAME[=OPTIONS]", "Load a native agent, such as jdwp", add_agent({}, '=')},
        {{"-agentpath:"}, Joined, "FILE[=OPTIONS]", "The same, by its path", add_agent_by_path},
        {{"-Xrun"}, Joined, "", "", add_agent({.library = "", .is_xrun = true}, ':')},
    };
  }

  Option sets_flags(std::vector<std::string_view> spellings, std::vector<std::string_view> settings,
                    std::string_view help) {
    return {std::move(spellings), Plain, "", help, [this, settings](const std::string& /*value*/) {
              for (std::string_view setting : settings) set_flag(flags_, setting);
            }};
  }

  Option sets_size(std::vector<std::string_view> spellings, ByteSize& flag, std::string_view help) {
    const std::string_view spelling = spellings.front();
    return {std::move(spellings), Joined, "SIZE", help, [spelling, &flag](const std::string& text) {
              const std::optional<uint64_t> size = parse_size(text);
              // To the flags, 0 means "choose for me", which is no limit to ask for.
              if (!size || (*size == 0 && spelling == "-Xmx")) option_error("Invalid heap size: {}{}", spelling, text);
              flag = *size;
            }};
  }

  // The option takes a fraction, and the flag a percentage.
  Option sets_free_ratio(std::string_view spelling, std::string_view flag) {
    return {{spelling}, Joined, "", "", [this, spelling, flag](const std::string& text) {
              const std::optional<double> fraction = parse_real(text);
              const std::string_view min_or_max = spelling.substr(2, 3);
              if (!fraction) option_error("Bad {} heap free percentage size: {}{}", min_or_max, spelling, text);
              set_flag(flags_, fmt::format("{}={:.0f}", flag, *fraction * 100));
            }};
  }

  Option sets_property(std::string_view spelling, std::string_view value_name, std::string_view property,
                       std::string_view help) {
    return {{spelling}, Separate, value_name, help, [this, property](const std::string& value) {
              options_.set_property(property, value);
            }};
  }

  // Each use makes a property of its own, numbered from 0.
  Option adds_property(std::string_view spelling, std::string_view value_name, std::string_view prefix,
                       std::string_view help) {
    return {{spelling}, Separate, value_name, help, [this, prefix](const std::string& value) {
              options_.set_property(fmt::format("{}{}", prefix, property_counts_[prefix]++), value);
            }};
  }

  void read_flag(const std::string& setting) {
    if (setting.starts_with("StartFlightRecording")) option_error("Flight Recorder is not supported: -XX:{}", setting);
    // Scripts give these whether or not they ever record.
    if (setting.starts_with("FlightRecorderOptions") || setting == "+FlightRecorder") {
      return warn("Flight Recorder is not supported, so -XX:{} has no effect", setting);
    }
    if (!set_flag(flags_, setting) && !flags_.IgnoreUnrecognizedVMOptions)
      throw OptionError{unknown_flag_message(setting)};
  }

  void read_property(const std::string& definition) {
    const size_t equals = definition.find('=');
    if (stands_for_module_option(definition.substr(0, equals))) {
      return warn("Ignoring system property option -D{}, which is reserved", definition);
    }
    options_.set_property(definition.substr(0, equals),
                          equals == std::string::npos ? "" : definition.substr(equals + 1));
  }

  void read_assertion_scope(const std::string& scope, bool enabled) {
    constexpr std::string_view kPackageMark = "...";
    if (scope.empty()) {
      options_.assertions.user_default = enabled;
      return;
    }
    const bool is_package = scope.ends_with(kPackageMark);
    const std::string name = scope.substr(0, scope.size() - (is_package ? kPackageMark.size() : 0));
    options_.assertions.rules.push_back({slashed_name(name), is_package, enabled});
  }

  void read_agent(const AgentRequest& kind, const std::string& text, char before_options) {
    AgentRequest& agent = options_.agents.emplace_back(kind);
    const size_t end = text.find(before_options);
    agent.library = text.substr(0, end);
    if (end != std::string::npos) agent.options = text.substr(end + 1);
  }

  void reject_unknown(const std::string& argument) const {
    std::vector<std::string_view> spellings;
    for (const Option& option : table_)
      spellings.insert(spellings.end(), option.spellings.begin(), option.spellings.end());
    option_error("Unrecognized option: {}{}", argument, suggestion(argument.substr(0, argument.find('=')), spellings));
  }

  VmOptions& options_;
  Flags& flags_;
  std::string collection_log_file_;                  // of -Xloggc, in quotes
  std::map<std::string_view, int> property_counts_;  // By their prefix.
  const std::vector<Option> table_ = make_table();
};

}  // namespace

void read_vm_options(std::span<const std::string> arguments, bool ignore_unrecognized, VmOptions& options,
                     Flags& flags) {
  OptionReader(options, flags).read(arguments, ignore_unrecognized);
}

std::string describe_vm_options() {
  VmOptions unused_options;
  Flags unused_values;
  return describe_options(OptionReader(unused_options, unused_values).table());
}

size_t parse_stack_size(const std::string& text) {
  const std::optional<uint64_t> size = parse_size(text);
  if (!size) option_error("Invalid thread stack size: -Xss{}", text);
  if (*size != 0 && (*size < kSmallestStack || *size > kLargestStack)) {
    option_error("Invalid thread stack size: -Xss{}. It must be from {}k to 1g", text, kSmallestStack / kKiB);
  }
  return *size != 0 ? align_up(*size, kKiB) : Flags().ThreadStackSize * kKiB;
}

}  // namespace minispot
