// Reads what HotSpot writes about a run, on JDK 17, 21 and 25.
#pragma once

#include "explain/tool/vm_decisions.h"

namespace minispot::explain {

// From the file of -XX:+LogCompilation. Throws Failure if it is none. One that is cut off is read up to there.
VmDecisions read_hotspot_log(const std::string& path);

// Runs a program on the JDK's own `java`, with that log on.
struct HotSpotRun {
  int exit_code = 0;
  std::optional<int64_t> bytes;  // All that it allocated, if its collector tells.
};
HotSpotRun run_on_hotspot(const std::vector<std::string>& arguments, const std::string& log_path);

}  // namespace minispot::explain
