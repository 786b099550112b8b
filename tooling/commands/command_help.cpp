// Describes a command and its parameters.
#include <algorithm>
#include <utility>

#include "tooling/commands/command.h"

namespace minispot {
namespace {

void describe_parameters(const Command& command, bool options, std::string_view heading, Report& out) {
  for (const CommandParameter& parameter : command.parameters) {
    if ((parameter.form == CommandParameter::kOption) != options) continue;
    const std::string_view initial = default_value_of(parameter);
    out.line("{}\t{} : {} {} ({}, {})", std::exchange(heading, ""), parameter.name,
             parameter.form == CommandParameter::kRequired ? "" : "[optional]", parameter.meaning,
             type_name_of(parameter), initial.empty() ? "no default value" : initial);
  }
}

}  // namespace

CommandPermission permission_for(const Command& command) {
  constexpr std::string_view kManagement = "java.lang.management.ManagementPermission";
  switch (command.access) {
    case Command::kMonitor: return {kManagement, "monitor", ""};
    case Command::kControl: return {kManagement, "control", ""};
    case Command::kReadProperties: return {"java.util.PropertyPermission", "*", "read"};
    case Command::kAnyone:
    case Command::kAttachOnly: break;
  }
  return {};
}

std::string_view type_name_of(const CommandParameter& parameter) {
  if (parameter.type == CommandParameter::kBoolean) return "BOOLEAN";
  return parameter.type == CommandParameter::kInteger ? "INT" : "STRING";
}

std::string_view default_value_of(const CommandParameter& parameter) {
  return parameter.type == CommandParameter::kBoolean ? "false" : "";
}

void describe_command(const Command& command, Report& out) {
  out.line("{}\n{}\n\nImpact: {}\n", command.name, command.meaning, command.impact);
  if (const auto [class_name, name, action] = permission_for(command); !class_name.empty()) {
    out.line("Permission: {}({}{}{})\n", class_name, name, action.empty() ? "" : ", ", action);
  }
  const bool has_options =
      std::ranges::count(command.parameters, CommandParameter::kOption, &CommandParameter::form) != 0;
  out.add("Syntax : {}{}", command.name, has_options ? " [options]" : "");
  for (const CommandParameter& parameter : command.parameters) {
    if (parameter.form == CommandParameter::kRequired) out.add(" <{}>", parameter.name);
    if (parameter.form == CommandParameter::kOptional) out.add(" [<{}>]", parameter.name);
  }
  out.line("");
  describe_parameters(command, /*options=*/false, "\nArguments:\n", out);
  describe_parameters(command, /*options=*/true, "\nOptions: (write <key> or <key>=<value>)\n", out);
}

}  // namespace minispot
