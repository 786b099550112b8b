// How the compilations have ended so far, which jstat shows.
#pragma once

#include <cstdint>
#include <string>

#include "base/compile_events.h"

namespace minispot {

struct Method;

struct CompileTotals {
  // As HotSpot's counters number them.
  enum Kind : uint8_t { kNone, kNormal, kOsr };
  struct Latest {
    Kind kind = kNone;
    std::string method;  // "java/lang/String hashCode"
    int64_t bytecodes = 0;
  };

  int64_t installed = 0;
  int64_t declined = 0;
  int64_t outdated = 0;
  Latest last_installed;
  Latest last_declined;
};

// Both are thread-safe.
void count_compilation(const Method& method, bool is_osr, CompileFinished::Outcome outcome);
CompileTotals compile_totals();

}  // namespace minispot
