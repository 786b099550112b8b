// What an event log says about a run. docs/event-log.md describes the events that these come from.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "explain/wording.h"

namespace minispot::explain {

// What the user has to put right. `main` prints it.
struct Failure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Where an event's line starts in the log.
using LineOffset = uint64_t;

struct Place {
  std::string method;
  std::string descriptor;
  int bci = 0;
  int line = -1;

  auto operator<=>(const Place&) const = default;
};

// The calls through which a place was inlined, the innermost first.
using CallerPlaces = std::vector<Place>;

struct Cost {
  void operator+=(const Cost& more) {
    nanoseconds += more.nanoseconds;
    bytes += more.bytes;
  }

  int64_t nanoseconds = 0;
  int64_t bytes = 0;
};

struct Call {
  std::vector<Place> path;  // From the compiled method to this call.
  std::string callee;
  std::string descriptor;
  int bytes = 0;
  bool inlined = false;
  std::string reason;
  std::vector<std::pair<std::string, int64_t>> receivers{};  // The classes that the profile knows, with their calls.
  int64_t calls = 0;
};

struct Allocation {
  bool is_removed() const { return fate == "Eliminated"; }

  Place place;
  CallerPlaces callers;
  std::string class_name;
  std::string state;
  std::string fate;
  std::string cause;
  std::optional<Place> cause_place{};
  CallerPlaces cause_callers{};
  int copies = 1;  // Peeling and unrolling make more.

  auto operator<=>(const Allocation&) const = default;
};

// A trap, or a lock that was removed.
struct PlacedReason {
  Place place;
  CallerPlaces callers;
  std::string reason;

  auto operator<=>(const PlacedReason&) const = default;
};

struct Deoptimization {
  double time = 0;
  PlacedReason trap;
  std::vector<std::string> objects;  // "#0 Point {x=1, y=2}"
};

// What a compilation decided. It is read from the log when it is needed.
struct Decisions {
  std::vector<Call> calls;
  std::vector<Allocation> allocations;
  std::vector<PlacedReason> locks;
  std::vector<PlacedReason> traps;
  std::vector<std::string> assumptions;
  std::vector<Deoptimization> deoptimizations;
};

struct Method;

struct Compilation {
  bool is_osr() const { return osr_bci != CompileIdentity::kNotOsr; }
  bool is_installed() const { return outcome == "installed"; }
  // It has become C2's code.
  bool is_optimized() const { return tier == kC2Tier && is_installed(); }

  int id = 0;
  int tier = 0;
  int osr_bci = CompileIdentity::kNotOsr;
  const Method* method = nullptr;
  double start_time = 0;
  double end_time = 0;
  std::string outcome{};  // Empty if the run ended first.
  std::string failure{};
  int64_t code_size = 0;
  std::optional<double> retirement_time{};
  std::string retirement_reason{};
  int deoptimizations = 0;
  int loops_handed_over = 0;  // C1's code reaches C2's for a running loop through the interpreter.

  std::map<std::string, std::vector<LineOffset>> lines_by_kind{};
  std::vector<LineOffset> decision_lines{};  // With the first deoptimizations alone.
};

struct Counts {
  bool may_compile = true;
  Progress interpreted;
  Progress profiled;
};

struct Method {
  // The last installed one of the highest tier, a whole method before a loop; or null.
  const Compilation* best_compilation() const;
  // That one's; or 0.
  int best_tier() const {
    const Compilation* best = best_compilation();
    return best != nullptr ? best->tier : 0;
  }
  bool is_optimized() const { return best_tier() == kC2Tier; }
  int deoptimizations() const;

  int index = 0;
  std::string name{};
  std::string descriptor{};
  bool is_library = false;
  std::string source{};  // "p/Demo.java", or empty.
  std::optional<LineOffset> definition_line{};
  std::optional<Counts> counts{};
  Cost cost{};  // Of the samples that it answers for: see `StackFrame::owner`.
  std::vector<const Compilation*> compilations{};
  std::vector<const Compilation*> inlined_into{};
};

struct DeoptimizationMark {
  double time;
  const Compilation* compilation;
  int objects;
};

struct CollectionMark {
  double time;
  double milliseconds;
  uint64_t used_before;
  uint64_t used_after;
  std::string phase;
};

struct RunFacts {
  std::string java_home;
  std::map<std::string, int64_t> flags;
  double duration = 0;
  bool has_ended = false;  // In good order.
  int classes_loaded = 0;
};

}  // namespace minispot::explain
