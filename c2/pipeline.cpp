// The one loop that runs, verifies, reports and disables the passes of c2/passes.h.
#include <algorithm>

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

void report_graph(const Graph& graph, std::string_view pass, bool has_changed, bool is_final) {
  if (!wants<GraphAfterPass>()) return;
  const auto text = [&] { return to_string(graph); };
  const auto counts = [&] { return count_nodes(graph); };
  report(GraphAfterPass{pass, counts, text, has_changed, is_final});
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
    const bool changed = run_pass(compilation, pass);
    if (changed && !pass.back_to.empty() && repeats++ < kMaxRepeats) next = index_of(pass.back_to);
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
