#include "vm/tiering_policy.h"

#include <algorithm>

#include "base/flags.h"
#include "classfile/bytecodes.h"
#include "runtime/classes/class.h"
#include "runtime/classes/loader.h"
#include "runtime/classes/method.h"
#include "runtime/code/profile.h"
#include "runtime/earlier_runs.h"

namespace minispot {
namespace {

// A trap is recorded and never repeated, so this is only a guard: after so many, C1 keeps the method.
constexpr uint32_t kMaxRecompilations = 200;
// How often a hot method asks again, and so how soon a loop finds its OSR code.
constexpr int64_t kEventsWhileWaiting = 1024;
// Racing threads can miscount by one grant. Decay is applied at reviews, so it can be wrong by one too.
constexpr int64_t kLargestGrant = 1 << 14;
constexpr int64_t kLargestDecayingGrant = 128;
// What a sample counts as. By default one takes a method to C1, and two more to C2.
constexpr int64_t kCallsPerSample = 500;
constexpr int64_t kBackEdgesPerSample = 20000;

bool has_level(uint8_t levels, Level level) { return (levels >> level & 1) != 0; }

// It returns a field or a constant, so C2 could do no better than C1, and needs no profile to inline it.
bool is_trivial(const MethodBody& body) {
  BytecodeCursor at(body.code.bytecode());
  if (at.op() == Bytecode::aload_0) {
    at.advance();
    if (at.op() == Bytecode::getfield) at.advance();
  } else if (at.op() >= Bytecode::aconst_null && at.op() <= Bytecode::sipush) {
    at.advance();
  }
  return is_return(at.op()) && !body.method->is_synchronized();
}

Heat heat_of(const HeatCounters& counters) { return {counters.invocations.count(), counters.back_edges.count()}; }

// What the application cache's profile has seen. Nothing if there is none, or if a bet on it has been lost.
std::optional<Heat> recalled_heat(const MethodBody& body) {
  if (earlier_runs == nullptr || (body.profile != nullptr && body.profile->recompilations != 0)) return std::nullopt;
  const std::optional<HeatCounters> counters = earlier_runs->profiled_heat(body);
  return counters ? std::optional(heat_of(*counters)) : std::nullopt;
}

Heat heat_of_samples(int64_t samples) { return {samples * kCallsPerSample, samples * kBackEdgesPerSample}; }

struct Grant {
  int64_t invocations;
  int64_t back_edges;
};

Grant grant_for(const Thresholds& thresholds, Heat heat, bool is_waiting) {
  const bool method_waits = is_waiting && thresholds.is_method_hot(heat);
  return {method_waits ? kEventsWhileWaiting : thresholds.invocations_until_review(heat),
          thresholds.is_loop_hot(heat) ? kEventsWhileWaiting : thresholds.back_edges_until_review(heat)};
}

void refill(HeatCounters& counters, Grant grant) {
  counters.invocations.overflow_after(static_cast<int32_t>(std::min(grant.invocations, kLargestGrant)));
  counters.back_edges.overflow_after(static_cast<int32_t>(std::min(grant.back_edges, kLargestGrant)));
}

void review_soon(HeatCounters& counters) { refill(counters, {1, 1}); }

Level highest_level(const Flags& flags) {
  if (flags.NeverActAsServerClassMachine) return kPlain;
  if (!flags.TieredCompilation) return kOptimized;
  return static_cast<Level>(std::clamp<int64_t>(flags.TieredStopAtLevel, kInterpreted, kOptimized));
}

int64_t half_life_of_calls(const Flags& flags) {
  const bool decays = !is_tiered(flags) && !flags.UseSampling && flags.UseCounterDecay;
  return decays ? std::max<int64_t>(flags.CounterHalfLifeTime, 0) : 0;
}

}  // namespace

TieringPolicy::TieringPolicy(const Flags& flags)
    : is_tiered_(is_tiered(flags)),
      is_sampling_(flags.UseSampling),
      highest_level_(highest_level(flags)),
      interpreter_thresholds_(Thresholds::for_first_compilation(flags)),
      profile_thresholds_(is_tiered_ ? Thresholds::for_tier4(flags) : Thresholds::for_interpreter_profile(flags)),
      half_life_(half_life_of_calls(flags)) {}

Heat TieringPolicy::unprofiled_heat(const MethodBody& body) const {
  return is_sampling_ ? heat_of_samples(body.counters->unprofiled_samples) : heat_of(body.counters->heat);
}

Heat TieringPolicy::profiled_heat(const MethodBody& body) const {
  if (is_sampling_) return heat_of_samples(body.counters->profiled_samples);
  const Heat heat = heat_of(body.profile->heat);
  const MethodCounters& counters = *body.counters;
  return {heat.invocations - counters.earlier_profiled_invocations,
          heat.back_edges - counters.earlier_profiled_back_edges};
}

// Where a hot method goes from the interpreter.
Level TieringPolicy::compiled_level(const MethodBody& body, uint8_t refused_levels, bool is_c2_behind) const {
  if (!is_tiered_) return highest_level_;
  if (is_trivial(body) || has_level(refused_levels, kOptimized)) return kPlain;
  if (highest_level_ < kOptimized) return highest_level_;
  if (has_level(refused_levels, kProfiling)) return kOptimized;
  return is_c2_behind && !has_level(refused_levels, kCounting) ? kCounting : kProfiling;
}

template <typename IsHot>
Level TieringPolicy::next_level(MethodBody& body, Level level, uint8_t refused_levels, bool is_c2_behind,
                                IsHot is_hot) const {
  if (body.profile != nullptr && body.profile->recompilations >= kMaxRecompilations) {
    refused_levels |= 1 << kOptimized;
  }
  Level next = level;
  if (level == kInterpreted || level == kCounting) {
    const Heat heat = unprofiled_heat(body);
    const bool is_held_back = level == kCounting && is_starting_up_;
    if (is_hot(is_held_back ? profile_thresholds_ : interpreter_thresholds_, heat)) {
      next = compiled_level(body, refused_levels, is_c2_behind);
    }
    const bool wants_profile = next != level ? next == kProfiling || next == kCounting : level == kCounting;
    if (const std::optional<Heat> recalled = wants_profile ? recalled_heat(body) : std::nullopt) {
      if (!is_hot(profile_thresholds_, heat)) {
        next = kCounting;
      } else if (is_hot(profile_thresholds_, *recalled)) {
        next = kOptimized;
      }
    }
  } else if (level == kProfiling && highest_level_ == kOptimized) {
    if (is_hot(profile_thresholds_, profiled_heat(body))) {
      next = has_level(refused_levels, kOptimized) ? kPlain : kOptimized;
    }
  }
  return has_level(refused_levels, next) ? level : next;
}

Level TieringPolicy::level_for_method(MethodBody& body, Level level, bool is_c2_behind) const {
  auto is_hot = [](const Thresholds& thresholds, Heat heat) { return thresholds.is_method_hot(heat); };
  return next_level(body, level, body.counters->refused_levels, is_c2_behind, is_hot);
}

Level TieringPolicy::level_for_loop(MethodBody& body, Level level, bool is_c2_behind) const {
  auto is_hot = [](const Thresholds& thresholds, Heat heat) { return thresholds.is_loop_hot(heat); };
  return next_level(body, level, body.counters->refused_osr_levels, is_c2_behind, is_hot);
}

Level TieringPolicy::first_level(MethodBody& body) const {
  auto is_hot = [](const Thresholds& /*thresholds*/, Heat /*heat*/) { return true; };
  return next_level(body, kInterpreted, body.counters->refused_levels, false, is_hot);
}

Level TieringPolicy::level_for_image(const MethodBody& body) const { return is_trivial(body) ? kPlain : kCounting; }

void TieringPolicy::note_compilation(const MethodBody& body, Level present) {
  if (present != kInterpreted || !body.method->holder->loader->is_boot()) is_starting_up_ = false;
}

void TieringPolicy::update_counters(MethodBody& body) const {
  if (is_tiered_) return;
  MethodCounters& counters = *body.counters;
  if (half_life_.count() != 0) {
    const auto epoch = static_cast<uint32_t>((std::chrono::steady_clock::now() - start_) / half_life_);
    const uint32_t half_lives = epoch - std::exchange(counters.decay_epoch, epoch);
    // The call that is being reviewed has not aged.
    Countdown& calls = counters.heat.invocations;
    if (half_lives != 0 && calls.count() > 1) calls.restart(decayed(calls.count() - 1, half_lives) + 1, 1);
  }
  if (highest_level_ == kOptimized && profile_thresholds_.is_method_hot(unprofiled_heat(body)) &&
      can_have_profile(body))
    profile_of(body);
}

void TieringPolicy::schedule_review(MethodBody& body, bool is_waiting) const {
  HeatCounters& counters = body.counters->heat;
  const bool is_profile_due = !is_tiered_ && highest_level_ == kOptimized && body.profile == nullptr;
  Grant grant = grant_for(interpreter_thresholds_, unprofiled_heat(body), is_waiting);
  if (is_profile_due) {
    const Grant until_profile = grant_for(profile_thresholds_, unprofiled_heat(body), false);
    grant = {std::min(grant.invocations, until_profile.invocations),
             std::min(grant.back_edges, until_profile.back_edges)};
  }
  if (half_life_.count() != 0) grant.invocations = std::min(grant.invocations, kLargestDecayingGrant);
  refill(counters, grant);
  if (is_tiered_ && body.profile != nullptr) {
    refill(body.profile->heat, grant_for(profile_thresholds_, profiled_heat(body), is_waiting));
  }
}

void TieringPolicy::start_over(MethodBody& body, Level discarded) {
  MethodCounters& counters = counters_of(body);
  if (discarded != kOptimized) return review_soon(counters.heat);
  counters.profiled_samples = 0;
  if (is_tiered_) {
    // The interpreter writes no profile, so tier 3 should come back at once.
    const Heat profiled = heat_of(profile_of(body).heat);
    counters.earlier_profiled_invocations = profiled.invocations;
    counters.earlier_profiled_back_edges = profiled.back_edges;
    counters.heat.invocations.overflow_after(1);
    counters.heat.back_edges.overflow_after(kEventsWhileWaiting);
  } else {
    counters.heat.invocations.restart(profile_thresholds_.total, 1);
    counters.heat.back_edges.restart(0, 1);
  }
}

void TieringPolicy::count_sample(MethodBody& body, Level running) {
  if (running == kProfiling) {
    counters_of(body).profiled_samples++;
    review_soon(body.profile->heat);
  } else if (running == kInterpreted || running == kCounting) {
    counters_of(body).unprofiled_samples++;
    review_soon(counters_of(body).heat);
  }
}

}  // namespace minispot
