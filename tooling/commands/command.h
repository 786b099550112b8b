// A diagnostic command: what jcmd and the DiagnosticCommand bean run. Names and parameters are HotSpot's.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "tooling/report.h"

namespace minispot {

class JavaThread;

struct CommandParameter {
  enum Form : uint8_t {
    kOption,  // NAME=VALUE, or for a boolean just NAME
    kRequired,
    kOptional,  // These two are known by their places.
  };
  enum Type : uint8_t { kBoolean, kInteger, kText, kFile };  // In a file's name, %p is the process's id.

  std::string_view name;
  Type type;
  std::string_view meaning;
  Form form = kOption;
};

inline constexpr std::span<const CommandParameter> kNoParameters;

// One use of a command, on a Running thread. The values have been checked against their types.
struct CommandCall {
  bool has(std::string_view name) const { return values.contains(name); }
  // For one that was not given, these give "", false and 0.
  std::string text(std::string_view name) const { return has(name) ? values.at(name) : ""; }
  bool is_set(std::string_view name) const { return text(name) == "true"; }
  int64_t number(std::string_view name) const { return has(name) ? std::stoll(values.at(name)) : 0; }

  JavaThread& thread;
  Report& out;
  bool is_from_bean;
  std::map<std::string_view, std::string> values = {};
};

struct Command {
  // What a security manager asks of the bean's caller. With kAttachOnly the bean does not have the command.
  enum Access : uint8_t { kAnyone, kMonitor, kControl, kReadProperties, kAttachOnly };

  std::string_view name;
  std::string_view meaning;
  void (*run)(CommandCall& call);  // May throw JavaException.
  Access access = kMonitor;
  std::span<const CommandParameter> parameters = kNoParameters;
  std::string_view impact = "Low";
  int since = 0;  // The first release of the JDK that has what the command needs.
};

// Fills in `call.values`. Throws IllegalArgumentException.
void read_command_arguments(const Command& command, std::string_view text, CommandCall& call);

// All empty for a command that needs none.
struct CommandPermission {
  std::string_view class_name;
  std::string_view name;
  std::string_view action;
};

// How a command is described, by `help` and by the bean.
CommandPermission permission_for(const Command& command);
std::string_view type_name_of(const CommandParameter& parameter);
// Empty if there is none.
std::string_view default_value_of(const CommandParameter& parameter);
void describe_command(const Command& command, Report& out);

}  // namespace minispot
