#include "explain/inlining_tree.h"

#include <fmt/core.h>

#include "explain/wording.h"

namespace minispot {
namespace {

constexpr size_t kFirstIndent = 28;
constexpr size_t kIndentPerCall = 2;

std::string text_of(const InlineDecided& decision) {
  const std::string indent(kFirstIndent + kIndentPerCall * decision.path.size(), ' ');
  std::string text = fmt::format("{}@ {}   {} ({} bytes)   {}\n", indent, decision.path.back().bci,
                                 method_text(decision.callee), decision.callee.bytecode_size, decision.reason);
  for (const ReceiverCount& receiver : decision.receivers) {
    text += fmt::format("{} \\-> TypeProfile ({}/{} counts) = {}\n", indent, receiver.count, decision.call_count,
                        receiver.class_name);
  }
  return text;
}

}  // namespace

void InliningTree::add(const InlineDecided& decision) {
  Path path;
  for (size_t i = 0; i < decision.path.size(); i++) {
    const MethodName& callee = i + 1 < decision.path.size() ? decision.path[i + 1].method : decision.callee;
    path.emplace_back(decision.path[i].bci, method_text(callee));
  }
  // A call may be decided again: a refusal gives way to whatever comes later.
  Call& call = calls_[path];
  if (!call.inlined) call = {text_of(decision), decision.inlined};
}

std::string InliningTree::take_text() {
  std::string text;
  for (const auto& [path, call] : calls_) text += call.text;
  calls_.clear();
  return text;
}

}  // namespace minispot
