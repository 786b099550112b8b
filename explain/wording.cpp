#include "explain/wording.h"

#include <fmt/core.h>

#include "classfile/descriptor.h"
#include "classfile/modified_utf8.h"

namespace minispot {
namespace {

template <typename Enum>
std::string_view pick(Enum value, std::initializer_list<std::string_view> words) {
  return words.begin()[static_cast<int>(value)];
}

}  // namespace

bool is_library_class(std::string_view class_name) {
  const std::string name = slashed_name(class_name);
  return name.starts_with("java/") || name.starts_with("javax/") || name.starts_with("jdk/") ||
         name.starts_with("sun/") || name.starts_with("com/sun/");
}

std::string class_text(std::string_view class_name) {
  return to_standard_utf8(class_name.starts_with('[') ? source_type_name(class_name) : dotted_name(class_name));
}

std::string method_text(const MethodName& method) {
  return class_text(method.holder) + "::" + to_standard_utf8(method.name);
}

std::string position_text(const CodePosition& position) {
  const std::string line = position.line >= 0 ? fmt::format(" (line {})", position.line) : "";
  return fmt::format("{} @ {}{}", method_text(position.method), position.bci, line);
}

std::string_view word_for(CompileFinished::Outcome outcome) {
  return pick(outcome, {"installed", "declined", "outdated"});
}

std::string_view word_for(EscapeState state) { return pick(state, {"NoEscape", "ArgEscape", "GlobalEscape"}); }
std::string_view word_for(AllocationFate fate) { return pick(fate, {"Kept", "Eliminated", "Sunk", "OnStack"}); }
std::string_view word_for(LockEliminated::Why why) { return pick(why, {"unshared", "nested", "coarsened"}); }

}  // namespace minispot
