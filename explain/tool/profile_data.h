// The profile, as the report's page reads it.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "explain/tool/run_log.h"

namespace minispot::explain {

// Adds `time`, in milliseconds, and `bytes` to an object.
nlohmann::json with_cost(nlohmann::json data, const Cost& cost);
// Null if the log has no samples. page/data.js has its type.
nlohmann::json profile_data(const RunLog& log);

}  // namespace minispot::explain
