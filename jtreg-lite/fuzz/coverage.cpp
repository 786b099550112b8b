#include "jtreg-lite/fuzz/coverage.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "jtreg-lite/support/text.h"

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

void Coverage::add(const RunLog& log, std::string_view prefix) {
  const std::lock_guard lock(mutex_);
  std::set<std::string> top_tier_methods;
  for (const auto& [id, compilation] : log.compilations()) {
    if (!compilation.method->name.starts_with(prefix)) continue;
    if (compilation.outcome == "declined") declined_[compilation.failure]++;
    if (!compilation.is_optimized()) continue;
    top_tier_methods.insert(compilation.method->name);
    add(log, compilation);
  }
  top_tier_methods_ += top_tier_methods.size();
}

void Coverage::add(const RunLog& log, const Compilation& compilation) {
  top_tier_compilations_++;
  osr_compilations_ += compilation.is_osr() ? 1 : 0;
  const explain::Decisions decisions = log.read_every_decision(compilation);
  eliminated_locks_ += decisions.locks.size();
  for (const explain::Allocation& allocation : decisions.allocations) fates_[allocation.fate]++;
  for (const auto& [reason, objects] : log.read_rematerializations(compilation)) {
    deoptimizations_[reason]++;
    rematerialized_ += objects.size();
    for (const auto& [class_name, locks] : objects) relocked_ += locks;
  }
  const std::vector<explain::GraphSnapshot> graphs = log.read_snapshots(compilation);
  auto is_vector = [](const explain::OpCount& nodes) { return nodes.op.ends_with("Vector"); };
  vectorized_ += !graphs.empty() && std::ranges::any_of(graphs.back().ops, is_vector) ? 1 : 0;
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
