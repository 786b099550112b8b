#include "runtime/code/bets.h"

#include <set>
#include <vector>

#include "base/compile_events.h"
#include "runtime/classes/class.h"
#include "runtime/classes/event_names.h"
#include "runtime/code/compiled_method.h"

namespace minispot {
namespace {

// Unrolling repeats a trap, and each is listed once.
std::vector<Bet> traps_of(const CompiledMethod& code) {
  std::vector<Bet> traps;
  std::set<std::pair<uint32_t, TrapReason>> seen;
  for (const PackedSite& site : code.debug_info.sites) {
    if (site.reason == TrapReason::None || !seen.emplace(site.position, site.reason).second) continue;
    Callers path;
    for (uint32_t index = site.position; index != kNoPosition; index = code.debug_info.positions[index].caller) {
      path.push_back(event_position(code.debug_info.positions[index].body(), code.debug_info.positions[index].bci));
    }
    traps.push_back({path.front(), {path.begin() + 1, path.end()}, name_of(site.reason)});
  }
  return traps;
}

std::string describe(const Assumption& assumption) {
  switch (assumption.kind) {
    case Assumption::Kind::UniqueConcreteClass:
      return fmt::format("every {} is a {}", assumption.context->java_name(), assumption.klass->java_name());
    case Assumption::Kind::UniqueTarget:
      return fmt::format("every {} runs {}", assumption.context->java_name(), assumption.target->log_name());
    case Assumption::Kind::UnobservedThreads: return "no agent watches virtual threads";
    default: return "a call site keeps its target";
  }
}

}  // namespace

void report_bets(const CompiledMethod& code) {
  if (!wants<BetsMade>()) return;
  const std::vector<Bet> traps = traps_of(code);
  std::vector<std::string> assumptions;
  for (const Assumption& assumption : code.assumptions) assumptions.push_back(describe(assumption));
  if (!traps.empty() || !assumptions.empty()) report(BetsMade{traps, assumptions});
}

}  // namespace minispot
