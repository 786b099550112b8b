#include "tooling/commands/command_table.h"

#include <algorithm>

#include "base/java_release.h"
#include "tooling/launch.h"

namespace minispot {
namespace {

// clang-format off
constexpr std::string_view kCommandsOfHotSpotAlone[] = {
    "Compiler.CodeHeap_Analytics", "Compiler.directives_add", "Compiler.directives_clear", "Compiler.directives_print",
    "Compiler.directives_remove", "Compiler.memory", "Compiler.perfmap", "Compiler.queue",
    "System.dump_map", "System.map", "System.native_heap_info", "VM.cds", "VM.classes", "VM.events",
    "VM.print_touched_methods", "VM.symboltable", "VM.systemdictionary",
};
// clang-format on

const Command* find_command(std::string_view name, bool for_bean) {
  const std::vector<const Command*> commands = available_commands(for_bean);
  const auto found = std::ranges::find(commands, name, &Command::name);
  return found != commands.end() ? *found : nullptr;
}

[[noreturn]] void refuse_command(JavaThread& thread, std::string_view name) {
  if (name.starts_with("JFR.")) {
    throw_formatted(thread, KnownClass::UnsupportedOperationException, "{}: Flight Recorder is not supported", name);
  }
  if (std::ranges::count(kCommandsOfHotSpotAlone, name) != 0) {
    throw_formatted(thread, KnownClass::UnsupportedOperationException, "minispot does not support {}", name);
  }
  throw_new(thread, KnownClass::IllegalArgumentException, "Unknown diagnostic command");
}

void give_help(CommandCall& call) {
  if (call.is_set("-all")) {
    for (const Command* command : available_commands(call.is_from_bean)) {
      call.out.line("{}\n\t{}\n", command->name, command->meaning);
    }
  } else if (!call.has("command name")) {
    call.out.line("The following commands are available:");
    for (const Command* command : available_commands(call.is_from_bean)) call.out.line("{}", command->name);
    call.out.line("\nFor more information about a specific command use 'help <command>'.");
  } else if (const Command* command = find_command(call.text("command name"), call.is_from_bean)) {
    describe_command(*command, call.out);
  } else {
    call.out.line("Help unavailable : '{}' : No such command", call.text("command name"));
  }
}

constexpr CommandParameter kHelpParameters[] = {
    {"command name", CommandParameter::kText, "The command to describe", CommandParameter::kOptional},
    {"-all", CommandParameter::kBoolean, "Say what each command does"},
};
constexpr Command kHelpCommand = {"help", "List the commands, or describe one.", give_help, Command::kAnyone,
                                  kHelpParameters};

}  // namespace

std::vector<const Command*> available_commands(bool for_bean) {
  std::vector<const Command*> commands = {&kHelpCommand};
  for (const auto part :
       {agent_commands, class_commands, heap_commands, process_commands, thread_commands, launch.commands}) {
    for (const Command& command : part()) {
      if (command.since > java_release) continue;
      if (!for_bean || command.access != Command::kAttachOnly) commands.push_back(&command);
    }
  }
  std::ranges::sort(commands, {}, &Command::name);
  return commands;
}

void run_command(JavaThread& thread, std::string_view line, Report& out, bool is_from_bean) {
  line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
  line = line.substr(0, line.find_last_not_of(" \t\r") + 1);
  if (line.empty() || line.starts_with('#')) return;
  const std::string_view name = line.substr(0, line.find_first_of(" \t"));
  const std::string_view arguments = line.substr(std::min(name.size() + 1, line.size()));
  const Command* command = find_command(name, is_from_bean);
  if (command == nullptr) refuse_command(thread, name);
  if (arguments == "-h" || arguments == "-help" || arguments == "--help") return describe_command(*command, out);
  const HandleScope scope(thread);
  CommandCall call = {thread, out, is_from_bean};
  read_command_arguments(*command, arguments, call);
  command->run(call);
}

}  // namespace minispot
