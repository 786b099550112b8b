// The answers about a whole run, or two.
#pragma once

#include "explain/tool/run_log.h"

namespace minispot::explain {

std::string summary_text(const RunLog& log);
// Every allocation in each method's last C2 code, and in its loops'.
std::string allocations_text(const RunLog& log);
// By method: its time and its bytes, its tier, what was inlined, what allocates and which bets failed.
std::string diff_text(const RunLog& before, const RunLog& after, bool with_library);

}  // namespace minispot::explain
