// Which calls are worth inlining.
//
//     worth = frequency * (the time of a call + what a trial gains) / size
//
// That has to reach a threshold, which rises as the compilation grows. HotSpot's flags bound the callee's size too.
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
  std::string_view reason;                     // in HotSpot's words
  std::optional<double> worth = std::nullopt;  // unless a rule has decided
};

struct InlineSite {
  const Node* state;  // of the call
  double frequency;   // for each entry of the compiled method
  bool may_try;       // to make a new trial
};

InlineDecision decide_inlining(Compilation& compilation, const InlineSite& site, Method& callee, Inputs arguments);
void charge_for_inlining(Compilation& compilation, const Method& callee, int bytes_parsed);

}  // namespace minispot::c2
