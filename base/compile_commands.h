// What -XX:CompileCommand, CompileCommandFile and CompileOnly say about a method.
//
//     OPTION,PATTERN[,VALUE]
//     option,PATTERN,OPTION…            where an option with a value is written TYPE,OPTION,VALUE
//     quiet
//     help
//
// Spaces may stand for the commas. Of the commands for one option that match a method, the last one counts.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/events.h"
#include "base/method_pattern.h"

namespace minispot {

// The options that have a meaning here.
enum class CompileVerb : uint8_t {
  Exclude,
  CompileOnly,
  Inline,
  DontInline,
  Blackhole,
  // Each of the rest turns on a log for the methods that match. `print` is PrintAssembly.
  PrintCompilation,
  PrintInlining,
  PrintEscapeAnalysis,
  PrintEliminateAllocations,
  PrintEliminateLocks,
  TraceDeoptimization,
  PrintIdeal,
  PrintOptoAssembly,
  PrintAssembly,
};

class CompileCommands {
 public:
  // Each returns the lines to print: what it has understood, unless `quiet` came before, and what it has not.
  std::string add(std::string_view command);
  std::string add_compile_only(std::string_view list);

  // False if the method is excluded, or is not on a compile-only list.
  bool may_compile(const MethodName& method) const;
  bool must_inline(const MethodName& method) const { return matches(CompileVerb::Inline, method); }
  // Also true of an excluded method, unless an `inline` command names it.
  bool must_not_inline(const MethodName& method) const;

  bool uses(CompileVerb verb) const;
  bool matches(CompileVerb verb, const MethodName& method) const;

 private:
  class Reader;
  struct Command {
    CompileVerb verb;
    MethodPattern pattern;
    bool is_on;
  };

  std::vector<Command> commands_;
  bool is_quiet_ = false;
};

// Filled in before the VM starts.
extern CompileCommands compile_commands;

}  // namespace minispot
