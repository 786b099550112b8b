#include "vm/option_commands.h"

#include "base/text.h"
#include "explain/logs.h"
#include "jdk/management/writable_flags.h"
#include "runtime/classes/strings.h"
#include "runtime/exceptions.h"
#include "runtime/threads/safepoint.h"
#include "tooling/commands/command.h"
#include "vm/boot.h"
#include "vm/flag_parser.h"
#include "vm/log_options.h"
#include "vm/option_parser.h"
#include "vm/tiering_logs.h"

namespace minispot {
namespace {

std::string option_in_effect(std::string_view name) { return flag_as_option(flags_in_effect(), name); }

void show_flags(CommandCall& call) {
  call.out.text +=
      call.is_set("-all") ? describe_flag_values(flags_in_effect()) : describe_changed_flags(flags_in_effect());
}

void set_flag_for_jcmd(CommandCall& call) {
  const std::string name = call.text("flag name");
  if (option_in_effect(name).empty()) return call.out.line("flag {} does not exist", name);
  if (!is_writable_flag(name)) return call.out.line("only 'writeable' flags can be set");
  if (!call.has("string value")) return call.out.line("flag value is missing");
  if (const std::string fault = write_flag(name, call.text("string value")); !fault.empty()) call.out.line("{}", fault);
}

void list_logs(Report& out) {
  out.line("Log output configuration:");
  for (size_t number = 0; const LogOutput& output : running_logs()) {
    std::string topics = "all=off";
    for (const TopicRow& row : kTopicRows) {
      if ((output.topics & mask_of(row.topic)) == 0) continue;
      topics += fmt::format(",{}={}", replaced(row.tags, ',', '+'), kLogLevelNames[static_cast<int>(row.level)]);
    }
    out.add(" #{}: {}{} {} {}", number++, output.is_file() ? "file=" : "", output.name, topics,
            output.decorators.empty() ? "none" : join(output.decorators, ","));
    output.is_file() ? out.line(" filecount={},filesize={}", output.file_count, output.file_size) : out.line("");
  }
}

// As an -Xlog option would have it. An output may go by its number in the list.
std::string log_option_of(const CommandCall& call, std::span<const LogOutput> outputs) {
  if (call.is_set("disable")) return "disable";
  std::string output = call.text("output");
  for (size_t number = 0; number < outputs.size(); number++) {
    if (output == fmt::format("#{}", number)) output = outputs[number].name;
  }
  return fmt::format("{}:\"{}\":{}:{}", call.text("what"), output, call.text("decorators"),
                     call.text("output_options"));
}

// Returns what went wrong, if anything.
std::optional<std::string> reconfigure_logs(const CommandCall& call) try {
  std::vector<LogOutput> outputs = running_logs();
  Flags changed = flags;
  read_log_option(log_option_of(call, outputs), outputs, changed);
  flags.PrintGC = changed.PrintGC;
  flags.TraceClassLoading = changed.TraceClassLoading;
  return configure_tagged_logs(outputs);
} catch (const OptionError& error) {
  return error.message;
}

void control_logs(CommandCall& call) {
  if (call.values.empty()) {
    throw_new(call.thread, KnownClass::IllegalArgumentException, "VM.log needs an option; see `help VM.log`");
  }
  const bool configures = call.is_set("disable") || call.has("what") || call.has("output") || call.has("decorators");
  stop_the_world([&] {
    if (const auto fault = configures ? reconfigure_logs(call) : std::nullopt) call.out.line("{}", *fault);
    if (call.is_set("rotate")) rotate_logs();
    if (call.is_set("list")) list_logs(call.out);
  });
}

constexpr CommandParameter kFlagsParameters[] = {{"-all", CommandParameter::kBoolean, "Show every flag"}};
constexpr CommandParameter kSetFlagParameters[] = {
    {"flag name", CommandParameter::kText, "The flag", CommandParameter::kRequired},
    {"string value", CommandParameter::kText, "Its new value", CommandParameter::kOptional},
};
constexpr CommandParameter kLogParameters[] = {
    {"output", CommandParameter::kText, "stdout, stderr, a file, or #N from the list"},
    {"output_options", CommandParameter::kText, "filecount and filesize, for a new file"},
    {"what", CommandParameter::kText, "The selections, as in -Xlog"},
    {"decorators", CommandParameter::kText, "What each line begins with, as in -Xlog"},
    {"disable", CommandParameter::kBoolean, "Turn all logs off"},
    {"list", CommandParameter::kBoolean, "List the outputs"},
    {"rotate", CommandParameter::kBoolean, "Begin new files"},
};

constexpr Command kOptionCommands[] = {
    {"Compiler.codecache", "Show how full the code cache is.",
     [](CommandCall& call) { call.out.text += describe_code_cache(); }},
    {"VM.flags", "Show the flags that differ from their defaults.", show_flags, Command::kMonitor, kFlagsParameters},
    {"VM.log", "List, change or rotate the logs of -Xlog.", control_logs, Command::kControl, kLogParameters},
    {"VM.set_flag", "Change a flag that may change while the VM runs.", set_flag_for_jcmd, Command::kControl,
     kSetFlagParameters},
    {"VM.stringtable", "Show how full the table of interned strings is.",
     [](CommandCall& call) { call.out.text += describe_string_table(); }},
};

std::string_view given_property(std::string_view name) {
  const std::string* value = vm_options().find_property(name);
  return value != nullptr ? std::string_view(*value) : std::string_view();
}

}  // namespace

Launch launch_facts() {
  return {.arguments = vm_options().input_arguments,
          .property = given_property,
          .flag_as_option = option_in_effect,
          .commands = [] { return std::span<const Command>(kOptionCommands); }};
}

}  // namespace minispot
