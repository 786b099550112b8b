// Ending the process on purpose as a crash would, with a report.
#pragma once

#include <atomic>
#include <string>

namespace minispot {

// Prints `reason` on standard error, and aborts.
[[noreturn]] void crash_because(const std::string& reason);

// What that has printed, or null.
inline std::atomic<const char*> crash_reason = nullptr;

}  // namespace minispot
