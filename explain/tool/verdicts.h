// Answers what a VM does at the end of a chain of calls, whichever methods it chose to compile as a whole.
//
// One VM may have inlined a -> b -> c into a, and the other only c into b. So an answer follows the chain as a run
// would: through inlined calls, and into the callee's own code where a call was refused.
#pragma once

#include <span>

#include "explain/tool/vm_decisions.h"

namespace minispot::explain {

struct Question {
  enum class About { Allocation, Lock, Call };

  About about;
  MethodId subject;  // The callee, or the class as a name alone.
  Path outward;      // From the bytecode in question to the outermost caller.

  auto operator<=>(const Question&) const = default;
};

// Two are alike if their words are.
struct Verdict {
  bool is_known() const { return word != "unknown"; }
  std::string text() const { return detail.empty() ? word : word + " (" + detail + ")"; }

  std::string word = "unknown";
  std::string detail{};

  auto operator<=>(const Verdict&) const = default;
};

class Verdicts {
 public:
  explicit Verdicts(const VmDecisions& vm);

  // One for each allocation, removed lock and inlined call in its code.
  const std::vector<Question>& questions() const { return questions_; }
  // If the outermost caller has no C2 code of its own, an inlined copy of it answers.
  Verdict on(const Question& question) const;
  // For a call of the outermost caller that is not inlined.
  Verdict in_own_code(const Question& question) const { return follow_call(question, question.outward); }
  Verdict on_tier(const MethodId& method) const;

 private:
  void index(const Scope& scope, const Path& callers);
  Verdict follow_call(const Question& question, std::span<const Step> outward) const;
  Verdict follow(const Question& question, std::span<const Step> outward, const Scope& scope) const;

  const VmDecisions& vm_;
  std::map<MethodId, std::vector<const Scope*>> inlined_copies_;  // The latest first.
  std::vector<Question> questions_;
};

}  // namespace minispot::explain
