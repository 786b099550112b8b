// When a method is hot enough for the next step. Generated code only counts down (runtime/code/profile.h), so these
// rules also say how many events may pass before they have to be asked again; no threshold is ever overshot.
#pragma once

#include <cstdint>

namespace minispot {

struct Flags;

// Otherwise only one compiler runs.
bool is_tiered(const Flags& flags);

struct Heat {
  int64_t invocations;
  int64_t back_edges;

  int64_t total() const { return invocations + back_edges; }
};

struct Thresholds {
  static constexpr int64_t kNever = INT64_MAX / 2;

  // To leave the interpreter, with or without tiering.
  static Thresholds for_first_compilation(const Flags& flags);
  // From the interpreter to C1, and from a profile to C2.
  static Thresholds for_tier3(const Flags& flags);
  static Thresholds for_tier4(const Flags& flags);
  // Without tiering: to compile, and to start profiling in the interpreter.
  static Thresholds for_only_compiler(const Flags& flags);
  static Thresholds for_interpreter_profile(const Flags& flags);

  // Asked when the method is entered.
  bool is_method_hot(Heat heat) const;
  // Asked at a back edge.
  bool is_loop_hot(Heat heat) const { return heat.back_edges >= back_edges; }

  // Neither answer turns to yes before one kind of event has happened this often, which is at least once.
  int64_t invocations_until_review(Heat heat) const;
  int64_t back_edges_until_review(Heat heat) const;

  int64_t invocations;      // enough alone
  int64_t min_invocations;  // needed for `total` to count
  int64_t total;
  int64_t back_edges;
  int64_t back_edges_for_method = kNever;  // enough alone, so that the next call need not wait for OSR
};

// The count after `half_lives` more halvings.
constexpr int64_t decayed(int64_t count, uint32_t half_lives) { return half_lives < 63 ? count >> half_lives : 0; }

}  // namespace minispot
