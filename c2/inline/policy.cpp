#include "c2/inline/policy.h"

#include <algorithm>
#include <cmath>

#include "base/compile_commands.h"
#include "base/flags.h"
#include "base/inlining_limits.h"
#include "c2/inline/trial.h"
#include "c2/ir/frame_state.h"
#include "classfile/bytecodes.h"
#include "runtime/classes/class.h"
#include "runtime/classes/event_names.h"
#include "runtime/classes/intrinsics.h"
#include "runtime/code/compiled_method.h"
#include "runtime/debugging/breakpoints.h"
#include "x64/kernels/kernels.h"

namespace minispot::c2 {
namespace {

constexpr int kTrivialSize = 6;
constexpr int kMaxForcedDepth = 100;
constexpr int kMaxRecursion = 1;
// A method this small costs little more than its call, and is inlined into itself once more.
constexpr int kSmallRecursiveSize = 48;
// Each object of a fresh chain passes the call on to the next, as a stream's stages do.
constexpr int kMaxRecursionOnFreshObjects = 6;
static_assert(kMaxNodesForInlining <= Compilation::kNodeBudget / 2, "the loop optimizations need the rest");
constexpr uint64_t kMinHotCount = 100;
constexpr int64_t kMinMatureCount = 100;
constexpr double kMinHotFrequency = 0.03;
constexpr double kUsualFrequency = 0.5;
constexpr double kFirstThreshold = 0.005;
// Beyond this, a hotter loop buys no larger compilation.
constexpr double kMaxCountedFrequency = 6;
constexpr double kMinTriedFrequency = 0.1;
// What folds in a trial often stays cheap in the callee's own code too, since its branches are predicted.
constexpr double kLeewayForFoldedTime = 0.3;

bool is_forced(const Method& method) {
  return method.hints.has(Hint::ForceInline) || method.hints.has(Hint::LambdaFormCompiled);
}

struct Nesting {
  int depth = 0;
  int chosen_depth = 0;  // without the frames that were forced
  int recursions = 0;
};

Nesting nesting_at(const Node* state, const Method& callee) {
  Nesting nesting;
  for (; state != nullptr; state = FrameState(state).caller()) {
    const Method* method = FrameState(state).method();
    nesting.depth++;
    if (!is_forced(*method)) nesting.chosen_depth++;
    if (method == &callee) nesting.recursions++;
  }
  return nesting;
}

// Nothing if the caller has not run often enough with a profile.
std::optional<uint64_t> call_count(const Node* state) {
  const FrameState frame(state);
  if (frame.profile().events() < kMinMatureCount) return std::nullopt;
  return frame.profile().calls_at(frame.bci());
}

int recursion_limit(const Method& callee, Inputs arguments) {
  if (callee.body().code.length > kSmallRecursiveSize) return kMaxRecursion;
  return !callee.is_static() && arguments[0]->is_fresh() ? kMaxRecursionOnFreshObjects : kMaxRecursion + 1;
}

// Of a trivial method.
bool is_accessor(const MethodBody& body) {
  for (BytecodeCursor at(body.code.bytecode()); !at.done(); at.advance()) {
    if (at.op() == Bytecode::getfield || at.op() == Bytecode::putfield) return true;
  }
  return false;
}

double optimized_code_size(const Method& method) {
  const CompiledMethod* code = compiled_code_of(method);
  return code != nullptr && code->level == 4 ? code->instructions_size : 0;
}

std::optional<InlineDecision> decide_by_rule(const Compilation& compilation, const Method& callee,
                                             const Nesting& nesting) {
  if (!callee.has_bytecode())
    return InlineDecision{Verdict::Never, callee.is_abstract() ? "abstract method" : "native method"};
  if (is_left_to_interpreter(callee.body())) return InlineDecision{Verdict::Never, "has a breakpoint"};
  if (callee.intrinsic == Intrinsic::ObjectInit && is_tampered_with(callee.body()))
    return InlineDecision{Verdict::Never, "its entry registers finalizers"};
  const MethodName name = event_name(callee);
  const std::optional<bool> directed =
      compile_commands.directed_to_inline(name, {event_name(compilation.request.method()), compilation.request.level});
  if (directed == false) return InlineDecision{Verdict::Never, "disallowed by a directive"};
  if (!directed && compile_commands.must_not_inline(name))
    return InlineDecision{Verdict::Never, "disallowed by CompileCommand"};
  if (callee.hints.has(Hint::DontInline)) return InlineDecision{Verdict::Never, "don't inline by annotation"};
  if (kernel_of(callee) != nullptr) return InlineDecision{Verdict::Never, "has a kernel"};
  if (callee.hints.has(Hint::ChangesCurrentThread) &&
      !compilation.request.method().hints.has(Hint::ChangesCurrentThread)) {
    return InlineDecision{Verdict::Never, "method changes current thread"};
  }
  if (!callee.holder->is_linked()) return InlineDecision{Verdict::Never, "method holder not initialized"};
  if (compilation.graph.size() > Compilation::kNodeBudget)
    return InlineDecision{Verdict::NotNow, "NodeCountInliningCutoff"};
  if (nesting.depth > kMaxForcedDepth) return InlineDecision{Verdict::Never, "MaxForceInlineLevel"};
  if (is_forced(callee)) return InlineDecision{Verdict::Always, "force inline by annotation"};
  if (directed == true) return InlineDecision{Verdict::Always, "force inline by a directive"};
  if (compile_commands.must_inline(name)) return InlineDecision{Verdict::Always, "force inline by CompileCommand"};
  if (!flags.Inline) return InlineDecision{Verdict::Never, "not inlineable"};
  if (nesting.chosen_depth > flags.MaxInlineLevel) return InlineDecision{Verdict::Never, "inlining too deep"};
  return std::nullopt;
}

// The flags' bounds are for a callee that saves only its call. They stretch by this.
double leeway_for(const Trial& trial) {
  return 1 + (kLeewayForFoldedTime * trial.time_folded + trial.time_allocating) / kCallTime;
}

// As much as a trial is likely to show.
Trial best_case_of(const Trial& estimate) {
  constexpr int kMostUnreached = 3;
  return {.bytes = estimate.bytes / kMostUnreached,
          .size = estimate.size / kMostUnreached,
          .time_folded = 3 * kCallTime,
          .time_allocating = 2 * estimate.time_allocating};
}

InlineDecision weigh(const Compilation& compilation, double frequency, bool is_hot, const Method& callee,
                     const Trial& trial, double leeway) {
  const double saving_by_size = (kCallTime + trial.gain()) / std::max(trial.size - kCallSize, 1.0);
  const double counted_worth = std::min(frequency, kMaxCountedFrequency) * saving_by_size;
  const int64_t most_bytes = is_hot ? std::max(flags.FreqInlineSize, flags.MaxInlineSize) : flags.MaxInlineSize;
  // The callee's own code shows how large it is with all that it inlines.
  // A small method's is large only by its calls, which are weighed here one by one. So if it runs on most calls, its
  // fate should not hang on whether it happened to be compiled first.
  const bool only_dispatches =
      is_hot && frequency >= kUsualFrequency && callee.body().code.length <= flags.MaxInlineSize;
  if (!only_dispatches && optimized_code_size(callee) > leeway * static_cast<double>(flags.InlineSmallCode))
    return {Verdict::NotNow, "already compiled into a big method"};
  if (trial.bytes > leeway * static_cast<double>(most_bytes))
    return {Verdict::NotNow, is_hot ? "hot method too big" : "too big"};
  if (counted_worth < kFirstThreshold) return {Verdict::NotNow, "call site not reached"};
  const double doublings = static_cast<double>(compilation.inlined_bytes) / kBytesToDoubleThreshold;
  if (counted_worth < kFirstThreshold * std::exp2(doublings)) return {Verdict::NotNow, "size > DesiredMethodLimit"};
  return {Verdict::Worthwhile, is_hot ? "inline (hot)" : "inline", frequency * saving_by_size};
}

}  // namespace

InlineDecision decide_inlining(Compilation& compilation, const InlineSite& site, Method& callee, Inputs arguments) {
  const Nesting nesting = nesting_at(site.state, callee);
  if (!callee.hints.has(Hint::LambdaFormCompiled) && nesting.recursions > recursion_limit(callee, arguments)) {
    return {Verdict::NotNow, "recursive inlining is too deep"};
  }
  if (const std::optional<InlineDecision> decision = decide_by_rule(compilation, callee, nesting)) return *decision;
  // Its body would do in Java what may yet become an instruction.
  const auto is_known = [](Node* argument) { return argument->unwrapped()->is_constant(); };
  if (is_vector_operation(callee.intrinsic) && !std::ranges::all_of(arguments.first(2), is_known))
    return {Verdict::NotNow, "vector species not constant"};
  const int size = callee.body().code.length;
  if (size <= std::min<int64_t>(kTrivialSize, flags.MaxInlineSize)) {
    if (is_accessor(callee.body())) return {Verdict::Always, "accessor"};
    return {Verdict::Always, site.frequency >= kMinHotFrequency ? "inline (hot)" : "inline"};
  }

  const std::optional<uint64_t> count = call_count(site.state);
  if (count == 0) return {Verdict::Never, "never executed"};
  if (compilation.graph.size() > kMaxNodesForInlining) return {Verdict::NotNow, "NodeCountInliningCutoff"};

  const bool is_hot = count >= kMinHotCount && site.frequency >= kMinHotFrequency;
  const TrialCall call(callee, arguments);
  const Trial estimate = call.estimate();
  InlineDecision decision = weigh(compilation, site.frequency, is_hot, callee, estimate, /*leeway=*/1);
  if (decision.verdict == Verdict::Worthwhile) {
    if (size <= flags.MaxInlineSize && nesting.recursions == 0) decision.verdict = Verdict::Always;
    return decision;
  }
  // A trial takes time, so a call gets one only if that could change the decision.
  const auto weigh_stretched = [&](const Trial& trial) {
    return weigh(compilation, site.frequency, is_hot, callee, trial, leeway_for(trial));
  };
  if (!is_hot || site.frequency < kMinTriedFrequency ||
      weigh_stretched(best_case_of(estimate)).verdict != Verdict::Worthwhile)
    return decision;
  const Trial* trial = call.trial(compilation, site.may_try);
  return trial != nullptr ? weigh_stretched(*trial) : decision;
}

void charge_for_inlining(Compilation& compilation, const Method& callee, int bytes_parsed) {
  if (!is_forced(callee) && bytes_parsed > kTrivialSize) compilation.inlined_bytes += bytes_parsed;
}

}  // namespace minispot::c2
