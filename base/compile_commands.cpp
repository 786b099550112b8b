#include "base/compile_commands.h"

#include <fmt/core.h>
#include <strings.h>

#include <algorithm>

namespace minispot {
namespace {

struct NamedVerb {
  std::string_view name;
  CompileVerb verb;
};

constexpr NamedVerb kVerbs[] = {
    {"exclude", CompileVerb::Exclude},
    {"compileonly", CompileVerb::CompileOnly},
    {"inline", CompileVerb::Inline},
    {"dontinline", CompileVerb::DontInline},
    {"print", CompileVerb::PrintAssembly},
    {"PrintCompilation", CompileVerb::PrintCompilation},
    {"PrintInlining", CompileVerb::PrintInlining},
    {"PrintEscapeAnalysis", CompileVerb::PrintEscapeAnalysis},
    {"PrintEliminateAllocations", CompileVerb::PrintEliminateAllocations},
    {"PrintEliminateLocks", CompileVerb::PrintEliminateLocks},
    {"TraceDeoptimization", CompileVerb::TraceDeoptimization},
    {"PrintIdeal", CompileVerb::PrintIdeal},
    {"PrintOptoAssembly", CompileVerb::PrintOptoAssembly},
    {"PrintAssembly", CompileVerb::PrintAssembly},
};

constexpr std::string_view kSeparators = ", \t\r";

bool is_word(std::string_view typed, std::string_view word) {
  return typed.size() == word.size() && strncasecmp(typed.data(), word.data(), word.size()) == 0;
}

std::optional<CompileVerb> verb_named(std::string_view name) {
  for (const NamedVerb& each : kVerbs) {
    if (is_word(name, each.name)) return each.verb;
  }
  return std::nullopt;
}

std::vector<std::string_view> split_words(std::string_view text) {
  std::vector<std::string_view> words;
  for (size_t start = text.find_first_not_of(kSeparators); start != std::string_view::npos;) {
    size_t end = text.find_first_of(kSeparators, start);
    words.push_back(text.substr(start, end - start));
    start = text.find_first_not_of(kSeparators, end);
  }
  return words;
}

std::string with_slashes(std::string_view name) {
  std::string result(name);
  std::ranges::replace(result, '.', '/');
  return result;
}

bool is_name_pattern(std::string_view pattern) {
  size_t inner_star = pattern.find('*', 1);
  return !pattern.empty() && (inner_star == std::string_view::npos || inner_star == pattern.size() - 1);
}

bool name_matches(std::string_view pattern, std::string_view name) {
  bool any_start = pattern.starts_with('*');
  if (any_start) pattern.remove_prefix(1);
  bool any_end = pattern.ends_with('*');
  if (any_end) pattern.remove_suffix(1);
  if (any_start && any_end) return name.find(pattern) != std::string_view::npos;
  if (any_start) return name.ends_with(pattern);
  return any_end ? name.starts_with(pattern) : name == pattern;
}

}  // namespace

CompileCommands compile_commands;

std::optional<std::string> CompileCommands::add(std::string_view command) {
  std::vector<std::string_view> words = split_words(command);
  // HotSpot echoes its commands unless one is `quiet`, and `log` selects for its XML log. This VM has neither.
  if (words.empty() || is_word(words.front(), "quiet") || is_word(words.front(), "log")) return std::nullopt;

  // No method is named by these two keywords, so they are the command's value.
  if (words.size() > 2 && words.back() == "false") return std::nullopt;
  if (words.size() > 2 && words.back() == "true") words.pop_back();

  bool is_option = is_word(words.front(), "option") && words.size() > 2;
  std::string_view verb_name = is_option ? words.back() : words.front();
  if (is_option) words.pop_back();
  std::optional<CompileVerb> verb = verb_named(verb_name);
  if (!verb) return fmt::format("unknown command '{}'", verb_name);
  if (words.size() < 2) return "a method pattern must follow the command";

  // The class, the method and the descriptor may be words of their own.
  std::string pattern(words[1]);
  for (size_t i = 2; i < words.size(); i++) {
    if (!words[i].starts_with('(')) pattern += "::";
    pattern += words[i];
  }
  return add(*verb, pattern);
}

std::optional<std::string> CompileCommands::add(CompileVerb verb, std::string_view pattern) {
  std::string_view names = pattern.substr(0, pattern.find('('));
  size_t colons = names.find("::");
  size_t holder_end = colons != std::string_view::npos ? colons : names.rfind('.');
  Command command{verb, with_slashes(names.substr(0, holder_end)), "*", with_slashes(pattern.substr(names.size()))};
  if (holder_end != std::string_view::npos) command.name = names.substr(holder_end + (holder_end == colons ? 2 : 1));

  if (!is_name_pattern(command.holder) || !is_name_pattern(command.name) ||
      command.name.find(':') != std::string::npos) {
    return fmt::format("'{}' is not a method pattern such as java.lang.String::index*", pattern);
  }
  commands_.push_back(std::move(command));
  return std::nullopt;
}

bool CompileCommands::may_compile(const MethodName& method) const {
  if (matches(CompileVerb::Exclude, method)) return false;
  return !uses(CompileVerb::CompileOnly) || matches(CompileVerb::CompileOnly, method);
}

bool CompileCommands::must_not_inline(const MethodName& method) const {
  return matches(CompileVerb::DontInline, method) || (!may_compile(method) && !must_inline(method));
}

bool CompileCommands::uses(CompileVerb verb) const {
  return std::ranges::any_of(commands_, [&](const Command& command) { return command.verb == verb; });
}

bool CompileCommands::matches(CompileVerb verb, const MethodName& method) const {
  return std::ranges::any_of(commands_, [&](const Command& command) {
    return command.verb == verb && name_matches(command.holder, method.holder) &&
           name_matches(command.name, method.name) && method.descriptor.starts_with(command.descriptor_start);
  });
}

}  // namespace minispot
