// The flags of a running VM, and those that may change: through HotSpotDiagnosticMXBean, jinfo or jcmd.
#pragma once

#include <string>
#include <string_view>

#include "base/flags.h"

namespace minispot {

// As tools should see them: with the heap's limit, whoever chose it.
Flags flags_in_effect();

bool is_writable_flag(std::string_view name);
bool is_written_flag(std::string_view name);

// `name` is writable. Returns what is wrong with the value, or an empty string. May collect.
std::string write_flag(std::string_view name, std::string_view value);

}  // namespace minispot
