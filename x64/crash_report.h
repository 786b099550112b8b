// What the VM prints when it dies of a fault or a failed check.
#pragma once

#include <signal.h>
#include <ucontext.h>

namespace minispot {

// Writes to standard error. If the report faults itself, call this again: it skips to the report's next part.
// A second thread that crashes meanwhile waits for the end.
void report_crash(const siginfo_t& info, const mcontext_t& machine);

}  // namespace minispot
