// Inlines the calls that the parser has left, the most frequent first, until the budget is spent.
//
//     f = new Adder(k);  y = f.apply(x);      =>      f = new Adder(k);  y = x + f.k;
//
// Each call is cut out of its block, and built again (invocation.h) with what is known by now. So this also takes
// virtual calls and method handles whose targets other passes have made known. A call whose profile has several
// classes waits for that if its receiver comes from a fresh object, until "polymorphic-calls". When inlining is over,
// "settle-calls" reports why each call that was kept open is still a call.
//
// Needs: Checkpoints. Reports: InlineDecided.
#include <algorithm>

#include "c2/inline/invocation.h"
#include "c2/inline/policy.h"
#include "c2/parse/expected_classes.h"
#include "c2/passes.h"
#include "runtime/classes/intrinsics.h"

namespace minispot::c2 {
namespace {

constexpr int kMaxRounds = 24;
// A round leaves much colder calls to the next, so that they do not take the budget from what the hot ones call.
constexpr double kRoundFrequencySpan = 32;

struct Candidate {
  Node* call;
  double frequency;
};

InlineDecision decision_for(const Compilation& compilation, const Node* call) {
  return decide_inlining(compilation, {call->state(), call->block->frequency}, *call->details.call->method,
                         call->operands());
}

bool can_improve(Compilation& compilation, Node* call) {
  const CallSite& site = *call->details.call;
  if (site.dispatch != CallSite::Dispatch::Direct)
    return sole_target(compilation.graph, site, call->in(0)->type) != nullptr;
  if (site.method->is_linker()) return linker_constant(*site.method, call->operands()).has_value();
  if (site.method->intrinsic != Intrinsic::None && site.knowledge != knowledge_of(call->operands())) return true;
  return decision_for(compilation, call).verdict <= Verdict::Worthwhile;
}

template <typename Visit>
void for_each_open_call(const Graph& graph, Visit visit) {
  for (const Block* block : graph.blocks()) {
    for (Node* node : block->nodes()) {
      if (node->is(Op::Call) && !node->details.call->is_settled) visit(node);
    }
  }
}

std::vector<Candidate> find_candidates(Compilation& compilation) {
  std::vector<Candidate> candidates;
  for_each_open_call(compilation.graph, [&](Node* call) {
    if (can_improve(compilation, call)) candidates.push_back({call, call->block->frequency});
  });
  std::stable_sort(candidates.begin(), candidates.end(), [](auto& a, auto& b) { return a.frequency > b.frequency; });
  return candidates;
}

// The state that re-executes the call's own bytecode, where the profile would record a lost bet.
Node* state_at_invoke(const Node* call) {
  Node* state = state_before(call);
  if (state == nullptr) return nullptr;
  const FrameState before(state);
  const FrameState during(call->state());
  return &before.body() == &during.body() && before.bci() == during.bci() ? state : nullptr;
}

void rebuild(Compilation& compilation, const Candidate& candidate) {
  Graph& graph = compilation.graph;
  Node* call = candidate.call;
  const PositionScope scope(graph, call);
  Node* before = state_at_invoke(call);
  Builder builder(compilation, call->block);
  Block* rest = graph.split_before(call);
  const std::vector<Node*> arguments(call->operands().begin(), call->operands().end());
  CallSite target = *call->details.call;
  target.awaits_class = false;
  Node* result = Invocation(builder, {call->state(), nullptr, candidate.frequency}, before).call(target, arguments);
  if (builder.is_reachable()) graph.end_with_goto(builder.take_block(), rest);
  // If the callee never returns, the rest cannot be reached, and any value will do.
  if (call->kind() != Kind::Void) graph.replace_uses(call, result != nullptr ? result : graph.zero(call->kind()));
  graph.remove(call);
}

}  // namespace

bool inline_calls(Compilation& compilation) {
  int round = 0;
  for (; round < kMaxRounds && !compilation.is_out_of_work(); round++) {
    const std::vector<Candidate> candidates = find_candidates(compilation);
    if (candidates.empty()) break;
    for (const Candidate& candidate : candidates) {
      if (candidate.frequency * kRoundFrequencySpan < candidates.front().frequency) break;
      rebuild(compilation, candidate);
    }
    simplify(compilation);
  }
  return round > 0;
}

bool dispatch_by_profile(Compilation& compilation) {
  compilation.may_await_classes = false;
  std::vector<Candidate> waiting;
  for_each_open_call(compilation.graph, [&](Node* call) {
    if (call->details.call->awaits_class) waiting.push_back({call, call->block->frequency});
  });
  std::ranges::stable_sort(waiting, std::greater(), &Candidate::frequency);
  for (const Candidate& candidate : waiting) rebuild(compilation, candidate);
  return !waiting.empty();
}

bool settle_calls(Compilation& compilation) {
  Builder nowhere(compilation, nullptr);
  for_each_open_call(compilation.graph, [&](Node* call) {
    CallSite& site = *call->details.call;
    site.is_settled = true;
    if (site.dispatch != CallSite::Dispatch::Direct) return;
    const InlineDecision decision = decision_for(compilation, call);
    std::string_view reason = decision.verdict <= Verdict::Worthwhile ? "NodeCountInliningCutoff" : decision.reason;
    if (site.method->is_linker())
      reason = site.method->kind == MethodKind::InvokeBasic ? "receiver not constant" : "member_name not constant";
    Invocation(nowhere, {call->state()}, nullptr).report(*site.method, false, reason);
  });
  return drop_expected_classes(compilation.graph);
}

}  // namespace minispot::c2
