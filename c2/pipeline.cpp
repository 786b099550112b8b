// The one loop that runs, verifies, reports and disables the passes of c2/passes.h.
#include <algorithm>

#include "base/check.h"
#include "base/optimizer_events.h"
#include "c2/compiler.h"
#include "c2/escape/escape_events.h"
#include "c2/ir/features.h"
#include "c2/ir/printer.h"
#include "c2/ir/verifier.h"
#include "c2/lower/lower.h"
#include "c2/passes.h"

namespace minispot::c2 {
namespace {

constexpr Pass kPipeline[] = {
#define MINISPOT_C2_PASS_ROW(label, function, ...) {.name = label, .run = function, __VA_ARGS__},
    MINISPOT_C2_PASSES(MINISPOT_C2_PASS_ROW)
#undef MINISPOT_C2_PASS_ROW
};

constexpr size_t kPassCount = std::size(kPipeline);
constexpr int kMaxRepeats = 12;

constexpr size_t index_of(std::string_view name) {
  return std::ranges::find(kPipeline, name, &Pass::name) - std::begin(kPipeline);
}

// The last row from which the pipeline can still come to this pass.
constexpr size_t end_of(std::string_view name) {
  size_t end = index_of(name);
  for (size_t i = 0; i < kPassCount; i++) {
    const Pass& row = kPipeline[i];
    if (row.name == name || row.followed_by == name || index_of(row.back_to) <= end) end = std::max(end, i);
  }
  return end;
}

constexpr bool starts_before(std::string_view first, std::string_view second) {
  return index_of(first) < index_of(second) && index_of(second) < kPassCount;
}

using PassNames = std::initializer_list<std::string_view>;

constexpr bool all_end_before(PassNames earlier, PassNames later) {
  return std::ranges::all_of(later, [&](std::string_view second) {
    const auto has_ended = [&](std::string_view first) { return end_of(first) < index_of(second); };
    return index_of(second) < kPassCount && std::ranges::all_of(earlier, has_ended);
  });
}

static_assert(starts_before("inline", "escape"), "a call that is not inlined makes its arguments escape");
static_assert(all_end_before({"inline"}, {"settle-calls", "unbox-vectors"}), "inlining makes calls and vector boxes");
static_assert(all_end_before({"escape"}, {"expand-boxes"}), "a Box is one object, where its expansion merges two");
static_assert(all_end_before({"inline", "escape", "unbox-vectors", "peel-chains", "unroll-short", "peel"},
                             {"drop-checkpoints"}),
              "new code takes its state from a Checkpoint, and a peeled Poll becomes one");
static_assert(all_end_before({"drop-checkpoints"},
                             {"if-chains", "selects", "empty-loops", "merge-locks", "dead-stores", "unroll"}),
              "a Checkpoint stands between the nodes that these look for");
static_assert(starts_before("hoist", "unswitch") && starts_before("hoist", "count-loops"),
              "a loaded value is invariant only once its load has left the loop");
static_assert(all_end_before({"count-loops"},
                             {"range-checks", "empty-loops", "jam", "short-loops", "vectorize", "unroll"}),
              "most loops are counted only by its bets");
static_assert(all_end_before({"hoist", "count-loops", "range-checks", "jam"}, {"short-loops", "strips"}),
              "a predicate takes its state from the loop's Poll");
static_assert(all_end_before({"escape", "unbox-vectors", "expand-boxes", "eliminate-loads"}, {"stack"}),
              "these make or recognize allocations, and do not know a NewOnStack");
static_assert(all_end_before({"range-checks", "reduce-strength"}, {"vectorize"}), "no vector loop checks or divides");
static_assert(all_end_before({"reduce-strength"}, {"jam"}), "lanes cannot be divided");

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

void report_graph(const Graph& graph, std::string_view pass, bool has_changed, bool is_final) {
  if (!wants<GraphAfterPass>()) return;
  const auto text = [&] { return to_string(graph); };
  const auto counts = [&] { return count_nodes(graph); };
  report(GraphAfterPass{pass, counts, text, has_changed, is_final});
}

void verify(Graph& graph, std::string_view pass) {
  const std::string fault = find_fault(graph);
  if (!fault.empty()) fatal("broken graph after {}: {}\n{}", pass, fault, to_string(graph));
}

// Returns whether the graph has changed.
bool run_pass(Compilation& compilation, const Pass& pass) {
  if (!pass.is_required && (is_disabled(pass.name) || compilation.is_out_of_work())) return false;
  compilation.count_walk();
  const bool changed = pass.run(compilation);
  if (changed) {
    simplify(compilation);
    if (flags.VerifyIR) verify(compilation.graph, pass.name);
  }
  report_graph(compilation.graph, pass.name, changed, /*is_final=*/false);
  return changed;
}

void run_pipeline(Compilation& compilation) {
  int repeats = 0;
  for (size_t next = 0; next < kPassCount;) {
    const Pass& pass = kPipeline[next++];
    if (!run_pass(compilation, pass)) continue;
    if (!pass.followed_by.empty()) run_pass(compilation, kPipeline[index_of(pass.followed_by)]);
    if (!pass.back_to.empty() && repeats++ < kMaxRepeats) next = index_of(pass.back_to);
  }
  report_remaining_allocations(compilation);
  report_graph(compilation.graph, "optimization", /*has_changed=*/false, /*is_final=*/true);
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
  if (index_of(name) < kPassCount) return !kPipeline[index_of(name)].is_required;
  return std::ranges::find(kFeatureNames, name) != std::end(kFeatureNames);
}

}  // namespace minispot::c2
