// The flags that may change while the VM runs: through HotSpotDiagnosticMXBean, jinfo or jcmd.
#pragma once

#include <string>
#include <string_view>

namespace minispot {

bool is_writable_flag(std::string_view name);
bool is_written_flag(std::string_view name);

// `name` is writable. Returns what is wrong with the value, or an empty string. May collect.
std::string write_flag(std::string_view name, std::string_view value);

}  // namespace minispot
