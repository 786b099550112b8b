// Writes the report: the page in page/, with the run's data inside it. page/data.js describes that data.
//
// Each method and each source file is a JSON text of its own, which the page parses when it is first shown. They are
// added in the order of RunLog::methods until the file is large, so a report of any log opens quickly.
#pragma once

#include "explain/tool/run_log.h"
#include "explain/tool/sources.h"
#include "explain/tool/versus.h"

namespace minispot::explain {

// Returns warnings. `versus` may be null.
std::vector<std::string> write_report(const RunLog& log, const Sources& sources, const std::string& title,
                                      const Versus* versus, const std::string& path);

}  // namespace minispot::explain
