// Describes a deoptimization for the event log.
#pragma once

#include <string_view>

#include "deopt/rematerializer.h"

namespace minispot {

// After the objects are rematerialized. No safepoint.
void report_deoptimization(const Frame& frame, const DebugSite& site, const Rematerializer& values,
                           std::string_view reason);

}  // namespace minispot
