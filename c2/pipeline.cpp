// C2's passes in their order, and the one loop that runs, verifies, reports and disables them.
#include <algorithm>

#include "base/optimizer_events.h"
#include "c2/compiler.h"
#include "c2/escape/passes.h"
#include "c2/inline/inline_calls.h"
#include "c2/ir/features.h"
#include "c2/ir/printer.h"
#include "c2/ir/verifier.h"
#include "c2/loops/passes.h"
#include "c2/lower/lower.h"
#include "c2/opt/passes.h"
#include "c2/parse/parser.h"

namespace minispot::c2 {
namespace {

struct Pass {
  enum Need : uint8_t { Optional, Required };

  std::string_view name;
  PassFunction run;
  Need need = Optional;
  std::string_view back_to = {};  // where the pipeline resumes if this pass has changed the graph
};

// clang-format off
constexpr Pass kPipeline[] = {
    {"parse",            parse, Pass::Required},
    {"inline",           inline_calls},
    {"thread-jumps",     thread_jumps},
    {"eliminate-checks", eliminate_checks},
    {"inline",           inline_calls, Pass::Optional, "thread-jumps"},
    {"peel-chains",      peel_chains, Pass::Optional, "thread-jumps"},
    {"unroll-short",     unroll_short_loops},
    {"escape",           remove_allocations},
    {"eliminate-loads",  eliminate_loads},
    {"inline",           inline_calls, Pass::Optional, "thread-jumps"},
    {"settle-calls",     settle_calls, Pass::Required},
    {"peel",             peel_loops},
    {"thread-jumps",     thread_jumps},
    {"eliminate-checks", eliminate_checks},
    {"expand-boxes",     expand_boxes, Pass::Required},
    {"short-copies",     expand_short_copies},
    {"drop-checkpoints", drop_checkpoints, Pass::Required},
    {"if-chains",        convert_if_chains},
    {"selects",          convert_to_selects},
    {"eliminate-loads",  eliminate_loads},
    {"hoist",            hoist_invariants},
    {"unswitch",         unswitch_loops},
    {"count-loops",      count_loops},
    {"eliminate-checks", eliminate_checks},
    {"range-checks",     predicate_range_checks},
    {"hoist",            hoist_invariants},
    {"empty-loops",      remove_empty_loops},
    {"eliminate-checks", eliminate_checks},
    {"merge-locks",      merge_locks},
    {"eliminate-loads",  eliminate_loads},
    {"dead-stores",      eliminate_dead_stores},
    {"selects",          convert_to_selects},
    {"stack",            allocate_on_stack},
    {"reduce-strength",  reduce_strength},
    {"short-loops",      remove_polls_of_short_loops},
    {"vectorize",        vectorize_loops},
    {"unroll",           unroll_loops},
    {"strips",           cut_loops_into_strips},
};
// clang-format on

constexpr size_t kPassCount = std::size(kPipeline);
constexpr int kMaxRepeats = 12;

constexpr size_t index_of(std::string_view name) {
  return std::ranges::find(kPipeline, name, &Pass::name) - std::begin(kPipeline);
}

constexpr bool runs_before(std::string_view first, std::string_view second) {
  return index_of(first) < index_of(second) && index_of(second) < kPassCount;
}

static_assert(runs_before("inline", "escape"), "a call that is not inlined makes its arguments escape");
static_assert(runs_before("escape", "expand-boxes"), "a Box is one object, where its expansion merges two");
static_assert(runs_before("escape", "drop-checkpoints"), "an allocation that moves needs a state at its new place");
static_assert(runs_before("drop-checkpoints", "selects"), "a checkpoint keeps a branch's side from being empty");

// A floating node counts as running as often as its first user.
std::vector<NodeCount> count_nodes(const Graph& graph) {
  std::vector<NodeCount> counts;
  for (const OpFacts& facts : kOpFacts) counts.push_back({facts.name});
  std::vector<bool> is_counted(graph.node_limit());
  for (const Block* block : graph.blocks()) {
    std::vector<const Node*> pending(block->phis.begin(), block->phis.end());
    for (const Node* node : block->nodes()) pending.push_back(node);
    while (!pending.empty()) {
      const Node* node = pending.back();
      pending.pop_back();
      counts[static_cast<int>(node->op)].count++;
      counts[static_cast<int>(node->op)].frequency += block->frequency;
      for (const Node* input : node->inputs()) {
        if (input == nullptr || input->is_fixed() || is_counted[input->id]) continue;
        is_counted[input->id] = true;
        pending.push_back(input);
      }
    }
  }
  std::erase_if(counts, [](const NodeCount& count) { return count.count == 0; });
  return counts;
}

void report_graph(const Graph& graph, std::string_view pass, bool is_final) {
  if (!wants<GraphAfterPass>()) return;
  const auto text = [&] { return to_string(graph); };
  const auto counts = [&] { return count_nodes(graph); };
  report(GraphAfterPass{pass, counts, text, is_final});
}

// Returns whether the graph has changed.
bool run_pass(Compilation& compilation, const Pass& pass) {
  if (pass.need == Pass::Optional && (is_disabled(pass.name) || compilation.is_out_of_time())) return false;
  const bool changed = pass.run(compilation);
  if (changed) {
    simplify(compilation);
    if (flags.VerifyIR) verify(compilation.graph, pass.name);
  }
  report_graph(compilation.graph, pass.name, false);
  return changed;
}

void run_pipeline(Compilation& compilation) {
  int repeats = 0;
  for (size_t next = 0; next < kPassCount;) {
    const Pass& pass = kPipeline[next++];
    const bool changed = run_pass(compilation, pass);
    if (changed && !pass.back_to.empty() && repeats++ < kMaxRepeats) next = index_of(pass.back_to);
  }
  report_graph(compilation.graph, "optimization", true);
}

}  // namespace

CompileResult compile(const CompileRequest& request) {
  Arena arena;
  HeapView heap;
  Compilation compilation(request, arena, heap);
  try {
    run_pipeline(compilation);
    return lower_and_install(compilation);
  } catch (const Declined& declined) {
    return CompileResult::declined(declined.reason);
  }
}

bool can_disable(std::string_view name) {
  if (index_of(name) < kPassCount) return kPipeline[index_of(name)].need == Pass::Optional;
  return std::ranges::find(kFeatureNames, name) != std::end(kFeatureNames);
}

}  // namespace minispot::c2
