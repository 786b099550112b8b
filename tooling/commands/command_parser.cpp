// Reads what follows a command's name: words with spaces between them, which quotes of either kind hold together.
#include <strings.h>

#include <algorithm>
#include <charconv>
#include <optional>

#include "base/user_commands.h"
#include "runtime/exceptions.h"
#include "tooling/commands/command.h"

namespace minispot {
namespace {

constexpr KnownClass kBadArgument = KnownClass::IllegalArgumentException;

struct CommandWord {
  std::string whole() const { return value ? key + "=" + *value : key; }

  std::string key;
  std::optional<std::string> value;  // After the first = outside quotes.
};

CommandWord take_word(JavaThread& thread, std::string_view& text) {
  CommandWord word;
  while (!text.empty() && text.front() != ' ') {
    const char next = text.front();
    std::string& part = word.value ? *word.value : word.key;
    text.remove_prefix(1);
    if (next == '"' || next == '\'') {
      const size_t end = text.find(next);
      if (end == std::string_view::npos)
        throw_new(thread, kBadArgument, "Format error in diagnostic command arguments");
      part += text.substr(0, end);
      text.remove_prefix(end + 1);
    } else if (next == '=' && !word.value) {
      word.value.emplace();
    } else {
      part += next;
    }
  }
  return word;
}

std::string checked_value(JavaThread& thread, const CommandParameter& parameter, const std::string& value) {
  const auto reject = [&](std::string_view type) {
    throw_formatted(thread, kBadArgument, "{} parsing error in command argument '{}'. Could not parse: {}.", type,
                    parameter.name, value);
  };
  if (parameter.type == CommandParameter::kBoolean) {
    if (value.empty() || strcasecmp(value.c_str(), "true") == 0) return "true";
    if (strcasecmp(value.c_str(), "false") != 0) reject("Boolean");
  } else if (parameter.type == CommandParameter::kInteger) {
    int64_t number = 0;
    const auto [end, error] = std::from_chars(value.data(), value.data() + value.size(), number);
    if (error != std::errc() || *end != '\0') reject("Integer");
  }
  return parameter.type == CommandParameter::kFile ? with_process_id(value) : value;
}

void read_word(const Command& command, const CommandWord& word, CommandCall& call) {
  if (command.parameters.empty()) {
    throw_new(call.thread, kBadArgument, "The argument list of this diagnostic command should be empty.");
  }
  auto parameter = std::ranges::find_if(command.parameters, [&](const CommandParameter& each) {
    return each.name == word.key && (each.form == CommandParameter::kOption || word.value);
  });
  const bool is_named = parameter != command.parameters.end();
  if (!is_named) {
    parameter = std::ranges::find_if(command.parameters, [&](const CommandParameter& each) {
      return each.form != CommandParameter::kOption && !call.has(each.name);
    });
  }
  if (parameter == command.parameters.end()) {
    throw_formatted(call.thread, kBadArgument, "Unknown argument '{}' in diagnostic command.", word.key);
  }
  if (call.has(parameter->name)) throw_new(call.thread, kBadArgument, "Duplicates in diagnostic command arguments");
  call.values[parameter->name] =
      checked_value(call.thread, *parameter, is_named ? word.value.value_or("") : word.whole());
}

}  // namespace

void read_command_arguments(const Command& command, std::string_view text, CommandCall& call) {
  for (size_t start = 0; (start = text.find_first_not_of(' ')) != std::string_view::npos;) {
    text.remove_prefix(start);
    read_word(command, take_word(call.thread, text), call);
  }
  for (const CommandParameter& parameter : command.parameters) {
    if (parameter.form == CommandParameter::kRequired && !call.has(parameter.name)) {
      throw_formatted(call.thread, kBadArgument, "The argument '{}' is mandatory.", parameter.name);
    }
  }
}

}  // namespace minispot
