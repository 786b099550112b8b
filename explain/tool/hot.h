// Where a run's time and bytes went, as text.
#pragma once

#include "explain/tool/run_log.h"

namespace minispot::explain {

// "800 ms in Java's threads (200 samples), 61 MB allocated"
std::string headline_text(const Profile& profile);
// The few lines that matter most. Empty if the log has too few samples to tell.
std::string hottest_text(const RunLog& log);
// These two throw Failure if it has none. More lines, and the methods.
std::string hot_text(const RunLog& log);
// A line for each stack, "main;run;step 1200", with its microseconds or its bytes.
std::string collapsed_stacks(const RunLog& log, bool of_bytes);
// What became slower or faster, and what allocates more or less. Empty unless both have samples.
std::string cost_changes_text(const Profile& before, const Profile& after);

}  // namespace minispot::explain
