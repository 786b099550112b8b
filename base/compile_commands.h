// What -XX:CompileCommand, CompileCommandFile and CompileOnly say about a method.
//
// A command is `VERB,PATTERN`, or `option,PATTERN,LOG`; spaces may stand for the commas. A pattern is `p.Class::method`
// or `p/Class.method`, perhaps with the start of a descriptor. Each of the two names may start or end with `*`.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/events.h"

namespace minispot {

enum class CompileVerb : uint8_t {
  Exclude,
  CompileOnly,
  Inline,
  DontInline,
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
  // Each returns what is wrong with the text, if anything.
  std::optional<std::string> add(std::string_view command);
  std::optional<std::string> add(CompileVerb verb, std::string_view pattern);

  // False if the method is excluded, or is not on a compile-only list. Such a method is not inlined either,
  // unless an `inline` command names it.
  bool may_compile(const MethodName& method) const;
  bool must_inline(const MethodName& method) const { return matches(CompileVerb::Inline, method); }
  bool must_not_inline(const MethodName& method) const;

  bool uses(CompileVerb verb) const;
  bool matches(CompileVerb verb, const MethodName& method) const;

 private:
  struct Command {
    CompileVerb verb;
    std::string holder;
    std::string name;
    std::string descriptor_start;
  };

  std::vector<Command> commands_;
};

// Filled in before the VM starts.
extern CompileCommands compile_commands;

}  // namespace minispot
