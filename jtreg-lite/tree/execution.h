// Runs a test's actions on one VM, and judges them as jtreg does.
#pragma once

#include "jtreg-lite/tree/libraries.h"

namespace minispot::jtreg {

struct BuiltTest {
  const Test& test;
  Linkage linkage;
  Path native_folder{};  // Empty unless it needs one.
  Path output{};         // Of build_actions.
};

struct Verdict {
  enum class Kind : uint8_t { Passed, Failed, Skipped, TimedOut };

  Kind kind = Kind::Passed;
  std::string message{};
  double seconds = 0;
  double processor_seconds = 0;
};

// Works in the empty `folder`, and leaves the last action's output there. The test times out if all its processes
// together use more than `budget` seconds of processor time.
Verdict execute(const BuiltTest& built, const Vm& vm, const Path& folder, double budget);

}  // namespace minispot::jtreg
