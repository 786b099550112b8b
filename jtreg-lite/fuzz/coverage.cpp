#include "jtreg-lite/fuzz/coverage.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace minispot::jtreg {
namespace {

// "5 (3 Kept, 2 Sunk)"
std::string total_and_parts(const std::map<std::string, size_t>& counts) {
  size_t total = 0;
  Words parts;
  for (const auto& [name, count] : counts) {
    total += count;
    parts.push_back(fmt::format("{} {}", count, name));
  }
  return total == 0 ? "0" : fmt::format("{} ({})", total, join(parts, ", "));
}

}  // namespace

void Coverage::add(const EventLog& log, std::string_view prefix) {
  std::set<std::string> top_tier_methods;
  for (const Compilation& compilation : log.compilations) {
    if (!compilation.method.starts_with(prefix)) continue;
    if (compilation.outcome == "declined") declined_[compilation.reason]++;
    if (compilation.tier != Compilation::kTopTier || !compilation.is_installed()) continue;
    top_tier_methods.insert(compilation.method);
    add(compilation);
  }
  top_tier_methods_ += top_tier_methods.size();
  for (const Deoptimization& deoptimization : log.deoptimizations) {
    if (!deoptimization.method.starts_with(prefix) || deoptimization.tier != Compilation::kTopTier) continue;
    deoptimizations_[deoptimization.reason]++;
    rematerialized_ += deoptimization.objects.size();
    for (const RematerializedObject& object : deoptimization.objects) relocked_ += object.locks;
  }
}

void Coverage::add(const Compilation& compilation) {
  top_tier_compilations_++;
  osr_compilations_ += compilation.is_osr ? 1 : 0;
  eliminated_locks_ += compilation.eliminated_locks.size();
  for (const Allocation& allocation : compilation.allocations) fates_[allocation.fate]++;
  if (compilation.graphs.empty()) return;
  auto is_vector = [](const NodeCount& nodes) { return nodes.op.ends_with("Vector"); };
  vectorized_ += std::ranges::any_of(compilation.graphs.back().nodes, is_vector) ? 1 : 0;
}

std::string Coverage::report() const {
  return fmt::format(
      "methods that reached tier 4: {}\n"
      "tier 4 compilations:         {} ({} of running loops, {} with vectors)\n"
      "compilations declined:       {}\n"
      "allocations analyzed:        {}\n"
      "locks eliminated:            {}\n"
      "deoptimizations:             {}\n"
      "objects rematerialized:      {} ({} locks taken again)\n",
      top_tier_methods_, top_tier_compilations_, osr_compilations_, vectorized_, total_and_parts(declined_),
      total_and_parts(fates_), eliminated_locks_, total_and_parts(deoptimizations_), rematerialized_, relocked_);
}

}  // namespace minispot::jtreg
