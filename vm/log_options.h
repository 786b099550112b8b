// Reads -Xlog:SELECTIONS:OUTPUT:DECORATORS:OPTIONS. The logs are those of base/log_topics.h.
#pragma once

#include <string>
#include <vector>

#include "base/flags.h"
#include "explain/tagged_log.h"

namespace minispot {

// `text` follows "-Xlog:". It may set PrintGC and TraceClassLoading. Throws OptionError.
void read_log_option(const std::string& text, std::vector<LogOutput>& outputs, Flags& flags);

}  // namespace minispot
