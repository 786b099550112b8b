// C2's passes, in their order. This table declares them too, and pipeline.cpp runs it.
//
// A row gives the name that flags and logs use, the function, and any other members of `Pass`. The function's file
// opens with an example of what it does. No pass runs another, and pipeline.cpp asserts the order that each needs.
#pragma once

#include "c2/ir/pass.h"

namespace minispot::c2 {

// clang-format off
#define MINISPOT_C2_PASSES(PASS) \
  /* Calls and objects. Inlining alternates with the passes that reveal the targets of calls. */ \
  PASS("parse",            parse, .is_required = true) \
  PASS("inline",           inline_calls) \
  PASS("thread-jumps",     thread_jumps) \
  PASS("eliminate-checks", eliminate_checks) \
  PASS("inline",           inline_calls, .back_to = "thread-jumps") \
  PASS("peel-chains",      peel_chains, .followed_by = "eliminate-loads", .back_to = "thread-jumps") \
  PASS("unroll-short",     unroll_short_loops) \
  PASS("escape",           remove_allocations) \
  PASS("eliminate-loads",  eliminate_loads) \
  PASS("inline",           inline_calls, .back_to = "thread-jumps") \
  PASS("polymorphic-calls", dispatch_by_profile, .is_required = true, .back_to = "inline") \
  PASS("settle-calls",     settle_calls, .is_required = true) \
  /* The last passes that need Checkpoints, and those that wait for them to go. */ \
  PASS("unbox-vectors",    unbox_vectors, .is_required = true) \
  PASS("peel",             peel_loops) \
  PASS("thread-jumps",     thread_jumps) \
  PASS("eliminate-checks", eliminate_checks) \
  PASS("expand-boxes",     expand_boxes, .is_required = true) \
  PASS("short-copies",     expand_short_copies) \
  PASS("drop-checkpoints", drop_checkpoints, .is_required = true) \
  PASS("if-chains",        convert_if_chains) \
  PASS("selects",          convert_to_selects) \
  PASS("eliminate-loads",  eliminate_loads) \
  /* Loops. Checks leave them, so that loads can follow. */ \
  PASS("hoist",            hoist_invariants) \
  PASS("unswitch",         unswitch_loops) \
  PASS("count-loops",      count_loops) \
  PASS("eliminate-checks", eliminate_checks) \
  PASS("range-checks",     predicate_range_checks) \
  PASS("hoist",            hoist_invariants) \
  PASS("empty-loops",      remove_empty_loops) \
  PASS("eliminate-checks", eliminate_checks) \
  /* Locks and memory, with the fewest frame states in between. */ \
  PASS("merge-locks",      merge_locks) \
  PASS("eliminate-loads",  eliminate_loads) \
  PASS("dead-stores",      eliminate_dead_stores) \
  PASS("selects",          convert_to_selects) \
  PASS("stack",            allocate_on_stack) \
  /* The final shape of arithmetic and loops. */ \
  PASS("reduce-strength",  reduce_strength) \
  PASS("jam",              jam_loops) \
  PASS("short-loops",      remove_polls_of_short_loops) \
  PASS("vectorize",        vectorize_loops) \
  PASS("unroll",           unroll_loops, .followed_by = "dead-stores") \
  PASS("merge-locks",      merge_locks) \
  PASS("strips",           cut_loops_into_strips)
// clang-format on

#define MINISPOT_C2_DECLARE_PASS(name, function, ...) bool function(Compilation& compilation);
MINISPOT_C2_PASSES(MINISPOT_C2_DECLARE_PASS)
#undef MINISPOT_C2_DECLARE_PASS

struct Pass {
  std::string_view name;
  PassFunction run;
  bool is_required = false;  // so neither -XX:DisablePass nor a spent budget skips it
  // If it has changed the graph: a pass that finishes its work, and where the pipeline then resumes.
  std::string_view followed_by = {};
  std::string_view back_to = {};
};

}  // namespace minispot::c2
