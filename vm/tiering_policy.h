// The rules for one method: which level it moves to next. They look only at the method, its counters and the flags.
//
//     tiered      0 -> 3 -> 4      the usual way
//                 0 -> 2 -> 3 -> 4 while C2 is far behind, since tier 3 code is slower than tier 2 code
//                 0 -> 1           an accessor, a method that C2 refuses, or TieredStopAtLevel=1
//     not tiered  0 -> 4, with a profile from the interpreter; or 0 -> 1 with -client
//
// An image's code is at level 2. Until the program has a hot method, such code stays there unless it is hot enough for
// C2: a short run would only pay for profiles that nothing reads.
//
// A method whose profile the application cache holds waits at level 2 likewise. If that profile had seen enough for C2,
// it then goes 2 -> 4.
//
// When C2 code is thrown away, the method goes back to level 0 and is profiled for a while before C2 sees it again.
// The policy is not thread-safe, and reaches no safepoint.
#pragma once

#include <chrono>

#include "vm/thresholds.h"

namespace minispot {

struct MethodBody;

enum Level : int { kInterpreted, kPlain, kCounting, kProfiling, kOptimized };

class TieringPolicy {
 public:
  explicit TieringPolicy(const Flags& flags);

  // These give `level` if the code is to stay as it is.
  Level level_for_method(MethodBody& body, Level level, bool is_c2_behind) const;
  Level level_for_loop(MethodBody& body, Level level, bool is_c2_behind) const;
  // For -Xcomp.
  Level first_level(MethodBody& body) const;
  Level level_for_image(const MethodBody& body) const;

  // The method, whose code is at level `present`, is about to be compiled.
  void note_compilation(const MethodBody& body, Level present);
  // Before a decision: lets the count of calls decay, and has the interpreter start to profile if that is due.
  void update_counters(MethodBody& body) const;
  // After a decision: refills the countdowns. `is_waiting` means that the method is hot, and has been dealt with.
  void schedule_review(MethodBody& body, bool is_waiting) const;
  // Code of that level has been thrown away.
  void start_over(MethodBody& body, Level discarded);
  // With sampling, a method's heat comes from these alone, and its countdowns only bring it to a review.
  void count_sample(MethodBody& body, Level running);

 private:
  Heat unprofiled_heat(const MethodBody& body) const;
  // Since C2 code was last thrown away.
  Heat profiled_heat(const MethodBody& body) const;
  Level compiled_level(const MethodBody& body, uint8_t refused_levels, bool is_c2_behind) const;
  template <typename IsHot>
  Level next_level(MethodBody& body, Level level, uint8_t refused_levels, bool is_c2_behind, IsHot is_hot) const;

  bool is_tiered_;
  bool is_sampling_;
  bool is_starting_up_ = true;
  Level highest_level_;
  Thresholds interpreter_thresholds_;
  Thresholds profile_thresholds_;   // tiered: to leave tier 3; otherwise: to start profiling
  std::chrono::seconds half_life_;  // zero if calls do not decay
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace minispot
