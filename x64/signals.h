// Faults. A null check that compiled code left implicit goes on at its continuation; any other goes to the
// process's other handler, or else is a crash, and is reported with the Java stack and the native one.
#pragma once

namespace minispot {

// Call it first of all, so that a failed check anywhere gets its report.
void handle_faults();

}  // namespace minispot
