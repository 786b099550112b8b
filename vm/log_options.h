// Reads -Xlog:SELECTIONS:OUTPUT:DECORATORS:OPTIONS. The VM has two logs, `gc` and `class+load`, both at the level info.
#pragma once

#include <string>
#include <vector>

#include "base/flags.h"
#include "explain/tagged_log.h"

namespace minispot {

// `text` follows "-Xlog:". The topics of standard output are the flags PrintGC and TraceClassLoading, since the memory
// beans can change those. Throws OptionError.
void read_log_option(const std::string& text, std::vector<LogOutput>& outputs, Flags& flags);

}  // namespace minispot
