// Which calls are worth inlining: by size, by heat, and by what the callee would gain from its arguments.
#pragma once

#include "c2/ir/pass.h"

namespace minispot::c2 {

enum class Verdict : uint8_t {
  Always,      // small or forced
  Worthwhile,  // if the budget has room for it after hotter calls
  NotNow,      // more knowledge of its arguments or its frequency could change this
  Never,
};

struct InlineDecision {
  Verdict verdict;
  std::string_view reason;  // in HotSpot's words
};

struct InlineSite {
  const Node* state;  // of the call
  double frequency;   // for each entry of the compiled method
};

InlineDecision decide_inlining(const Compilation& compilation, const InlineSite& site, const Method& callee,
                               Inputs arguments);
void charge_for_inlining(Compilation& compilation, const Method& callee);

}  // namespace minispot::c2
