// Debug info as text, for listings and events.
#pragma once

#include <string>

#include "runtime/code/debug_info.h"

namespace minispot {

// "rsi", "xmm2", "[rbp-24]"
std::string to_string(Location location);
// A location, "constant" or "scalar #1".
std::string to_string(const DebugValue& value);
// "scalar #0 Point {x: rsi, y: constant}"
std::string to_string(const ScalarObject& object, int id);

}  // namespace minispot
