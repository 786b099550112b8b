#include "vm/thresholds.h"

#include <algorithm>

#include "base/flags.h"

namespace minispot {
namespace {

constexpr double kPercent = 100;

int64_t scaled(const Flags& flags, double threshold) {
  const double limit = Thresholds::kNever;
  return static_cast<int64_t>(std::clamp(threshold * flags.CompileThresholdScaling, 0.0, limit));
}

Thresholds tiered(const Flags& flags, double invocations, double min_invocations, double total, double back_edges) {
  return {.invocations = scaled(flags, invocations),
          .min_invocations = scaled(flags, min_invocations),
          .total = scaled(flags, total),
          .back_edges = scaled(flags, back_edges),
          .back_edges_for_method = std::max<int64_t>(scaled(flags, back_edges), 1)};
}

int64_t share_of_compile_threshold(const Flags& flags, double percentage) {
  return scaled(flags, static_cast<double>(flags.CompileThreshold) * percentage / kPercent);
}

// Two counters that each move by less than this cannot cover `distance` between them.
int64_t half_of(int64_t distance) { return (distance + 1) / 2; }

}  // namespace

bool is_tiered(const Flags& flags) { return flags.TieredCompilation && !flags.NeverActAsServerClassMachine; }

Thresholds Thresholds::for_first_compilation(const Flags& flags) {
  return is_tiered(flags) ? for_tier3(flags) : for_only_compiler(flags);
}

Thresholds Thresholds::for_tier3(const Flags& flags) {
  return tiered(flags, flags.Tier3InvocationThreshold, flags.Tier3MinInvocationThreshold, flags.Tier3CompileThreshold,
                flags.Tier3BackEdgeThreshold);
}

Thresholds Thresholds::for_tier4(const Flags& flags) {
  Thresholds thresholds = tiered(flags, flags.Tier4InvocationThreshold, flags.Tier4MinInvocationThreshold,
                                 flags.Tier4CompileThreshold, flags.Tier4BackEdgeThreshold);
  // -Xcomp. One call in tier 3 resolves what C2 would otherwise trap on, entry by entry.
  if (!flags.UseInterpreter) thresholds.invocations = 2;
  return thresholds;
}

Thresholds Thresholds::for_only_compiler(const Flags& flags) {
  const int64_t total = share_of_compile_threshold(flags, kPercent);
  const int64_t loop_share = flags.OnStackReplacePercentage - flags.InterpreterProfilePercentage;
  return {.invocations = total,
          .min_invocations = 0,
          .total = total,
          .back_edges = share_of_compile_threshold(flags, loop_share)};
}

Thresholds Thresholds::for_interpreter_profile(const Flags& flags) {
  const int64_t total = share_of_compile_threshold(flags, flags.InterpreterProfilePercentage);
  return {.invocations = total, .min_invocations = 0, .total = total, .back_edges = total};
}

bool Thresholds::is_method_hot(Heat heat) const {
  if (heat.invocations >= invocations || heat.back_edges >= back_edges_for_method) return true;
  return heat.invocations >= min_invocations && heat.total() >= total;
}

int64_t Thresholds::invocations_until_review(Heat heat) const {
  if (is_method_hot(heat)) return 1;
  const int64_t until_total = std::max(min_invocations - heat.invocations, half_of(total - heat.total()));
  return std::max<int64_t>(std::min(invocations - heat.invocations, until_total), 1);
}

int64_t Thresholds::back_edges_until_review(Heat heat) const {
  int64_t events = back_edges - heat.back_edges;
  if (heat.total() < total) events = std::min(events, half_of(total - heat.total()));
  return std::max<int64_t>(events, 1);
}

}  // namespace minispot
