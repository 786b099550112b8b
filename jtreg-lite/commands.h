// jtreg-lite's four commands. Each prints its findings, and returns whether all was well.
#pragma once

#include "jtreg-lite/options.h"

namespace minispot::jtreg {

bool run_tests(const Options& options);  // suite/runner.cpp
bool compare(const Options& options);    // diagnose/compare.cpp
bool bisect(const Options& options);     // diagnose/bisect.cpp
bool fuzz(const Options& options);       // fuzz/fuzz.cpp

}  // namespace minispot::jtreg
