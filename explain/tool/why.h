// Tells a method's story: whether it was compiled, what was inlined, what allocates, and which bets failed.
#pragma once

#include "explain/tool/run_log.h"

namespace minispot::explain {

struct Section {
  std::string title;
  std::vector<std::string> lines;  // One that starts with spaces goes with the one before it.
};

std::vector<Section> story_of(const Method& method, const RunLog& log);

// For each method that `pattern` names: `Demo::test`, `p.Demo.test` or `test`. Throws Failure if there is none.
std::string why_text(const std::string& pattern, const RunLog& log);

}  // namespace minispot::explain
