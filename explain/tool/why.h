// Tells a method's story: whether it was compiled, what was inlined, what allocates, and which bets failed.
#pragma once

#include "explain/tool/run_log.h"

namespace minispot::explain {

struct Section {
  std::string title;
  std::vector<std::string> lines;  // One that starts with spaces goes with the one before it.
};

// The decisions are those of `chosen`; or else of its best compilation, or of the C2 code that has inlined it.
std::vector<Section> story_of(const Method& method, const RunLog& log, const Compilation* chosen = nullptr);
// The C2 code of other methods that has inlined it, without what later code has replaced.
std::vector<const Compilation*> optimized_hosts(const Method& method);
// What keeps a method that has no C2 code from the next tier.
std::string obstacle_text(const Method& method, const RunLog& log);

// For each method that `pattern` names: `Demo::test`, `p.Demo.test` or `test`. Throws Failure if there is none.
std::string why_text(const std::string& pattern, const RunLog& log);

}  // namespace minispot::explain
