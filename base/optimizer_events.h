// What a compiler decides, between CompileStarted and CompileFinished.
#pragma once

#include <span>
#include <vector>

#include "base/events.h"

namespace minispot {

struct ReceiverCount {
  std::string_view class_name{};
  uint64_t count = 0;
};

// Decisions may come in any order, as long as a call's comes before those of the calls inlined through it.
struct InlineDecided {
  static constexpr EventKind kKind = EventKind::InlineDecided;

  // The calls that lead here: the first is in the method being compiled, and the last is this one.
  std::span<const CodePosition> path{};
  MethodName callee{};
  bool inlined = false;
  // In HotSpot's words: "inline (hot)", "accessor", "(intrinsic)", "too big", "never executed", "native method".
  std::string_view reason{};
  std::span<const ReceiverCount> receivers{};  // The type profile, where it was consulted.
  uint64_t call_count = 0;                     // Of all receivers.
};

enum class EscapeState : uint8_t { NoEscape, ArgEscape, GlobalEscape };

enum class AllocationFate : uint8_t {
  Kept,
  Eliminated,  // Replaced by its fields on all paths.
  Sunk,        // Allocated only on the paths where it escapes.
  OnStack,
};

// One for each allocation that escape analysis removes, and one for each that is left in the final graph.
struct AllocationAnalyzed {
  static constexpr EventKind kKind = EventKind::AllocationAnalyzed;

  std::string_view class_name{};
  CodePosition position{};
  EscapeState state = EscapeState::NoEscape;
  AllocationFate fate = AllocationFate::Kept;
  // Unless it is eliminated: the use that keeps it, such as "stored in a static field", and its place if it has one.
  std::string_view cause{};
  CodePosition cause_position{};
  Callers callers{};
  Callers cause_callers{};
};

struct LockEliminated {
  static constexpr EventKind kKind = EventKind::LockEliminated;
  enum class Why : uint8_t { Unshared, Nested, Coarsened };

  Why why = Why::Unshared;
  std::string_view class_name{};  // Empty if it is not known.
  CodePosition position{};
  Callers callers{};
};

struct NodeCount {
  std::string_view op{};
  int count = 0;
  double frequency = 0;  // How many of them run, for each entry to the method.
};

// C2's graph after parsing (the pass "parse") and after each pass.
struct GraphAfterPass {
  static constexpr EventKind kKind = EventKind::GraphAfterPass;

  std::string_view pass;
  FunctionRef<std::vector<NodeCount>()> nodes;
  LazyText text;
  bool has_changed = true;
  bool is_final = false;  // The graph that PrintIdeal shows.
};

}  // namespace minispot
