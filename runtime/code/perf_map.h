// Names for generated code, as profilers and crash reports show them.
#pragma once

#include <string>

namespace minispot {

struct CodeBlob;

// A stub's name, or "java.lang.String::hashCode [tier 4]".
std::string describe(const CodeBlob& blob);

// With PerfMap, adds a line to /tmp/perf-PID.map. Under code_lock().
void add_to_perf_map(const CodeBlob& blob);

}  // namespace minispot
