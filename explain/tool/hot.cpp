#include "explain/tool/hot.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/sizes.h"
#include "base/text.h"
#include "explain/tool/findings.h"
#include "explain/tool/phrases.h"

namespace minispot::explain {
namespace {

constexpr size_t kFindingsInSummary = 3;
constexpr double kLeastShareInSummary = 0.05;
constexpr int64_t kFewestSamplesInSummary = 20;
constexpr int64_t kFewestBytesInSummary = 8 * kMiB;
constexpr size_t kRowsInTable = 12;
constexpr double kLeastShareInTable = 0.005;

using Amounts = std::map<std::string, int64_t>;
using Row = std::pair<std::string, int64_t>;

// The samples, summed by a name for each.
Amounts amounts_by(const Profile& profile, int64_t Cost::*measure,
                   FunctionRef<std::string(const StackFrame&, const SamplePoint&)> name_of) {
  Amounts amounts;
  for (const auto& [point, cost] : profile.samples()) {
    if (cost.*measure > 0) amounts[name_of(profile.frame_of(point), point)] += cost.*measure;
  }
  return amounts;
}

std::vector<Row> largest_of(std::vector<Row> rows) {
  std::ranges::stable_sort(rows, std::greater(), [](const Row& row) { return std::abs(row.second); });
  rows.resize(std::min(rows.size(), kRowsInTable));
  return rows;
}

std::string findings_text(const RunLog& log, size_t most, double least_share) {
  std::string text = headline_text(log.profile()) + "\n";
  for (const auto& [what, findings] :
       {std::pair("time", hot_lines(log, most)), {"bytes", heavy_allocations(log, most)}}) {
    for (const Finding& finding : findings) {
      if (finding.share < least_share) break;
      text += fmt::format("{:>4} of {}: {}\n", percent_text(finding.share), what, finding.title);
      for (const std::string& note : finding.notes) text += fmt::format("       {}\n", note);
    }
  }
  return text;
}

std::string time_table(const Profile& profile, std::string_view title, const Amounts& amounts) {
  std::string text = fmt::format("\n{}\n", title);
  for (const auto& [name, time] : largest_of({amounts.begin(), amounts.end()})) {
    text += fmt::format("{:>4} {:>10}  {}\n", percent_text(time, profile.total().nanoseconds), time_text(time), name);
  }
  return text;
}

void require_samples(const RunLog& log) {
  if (!log.profile().is_empty()) return;
  throw Failure("the log has no samples: the run was too short, or had -XX:-EventLogSamples or an older VM");
}

struct Measure {
  int64_t Cost::*amount;
  int64_t noise;  // A smaller change may be chance.
  std::string (*text_of)(int64_t);
  std::string_view more;
  std::string_view less;
};

// By method, since an edit moves the lines.
std::string changes_in(const Measure& measure, const Profile& before, const Profile& after) {
  constexpr int64_t kPartOfTotal = 25;
  constexpr int64_t kPartOfItself = 5;
  const auto name_of = [](const StackFrame& frame, const SamplePoint& point) {
    if (point.class_name.empty()) return std::string(frame.owner->name);
    return fmt::format("new {} in {}", without_addresses(point.class_name), frame.owner->name);
  };
  Amounts old_amounts = amounts_by(before, measure.amount, name_of);
  Amounts changes = amounts_by(after, measure.amount, name_of);
  for (const auto& [name, amount] : old_amounts) changes[name] -= amount;
  const int64_t total = std::max(before.total().*measure.amount, after.total().*measure.amount);
  std::string text;
  for (const auto& [name, change] : largest_of({changes.begin(), changes.end()})) {
    const int64_t old = old_amounts[name];
    if (std::abs(change) < std::max({measure.noise, total / kPartOfTotal, old / kPartOfItself})) continue;
    text += fmt::format("  {}: {}, from {} to {}\n", change > 0 ? measure.more : measure.less, name,
                        measure.text_of(old), measure.text_of(old + change));
  }
  return text;
}

}  // namespace

std::string headline_text(const Profile& profile) {
  return fmt::format("{} in Java's threads ({}), {} allocated", time_text(profile.total().nanoseconds),
                     counted(profile.time_samples(), "sample"), size_text(profile.total().bytes));
}

std::string hottest_text(const RunLog& log) {
  const bool tells_little =
      log.profile().time_samples() < kFewestSamplesInSummary && log.profile().total().bytes < kFewestBytesInSummary;
  return tells_little ? "" : findings_text(log, kFindingsInSummary, kLeastShareInSummary) + "\n";
}

std::string hot_text(const RunLog& log) {
  require_samples(log);
  const Profile& profile = log.profile();
  const auto itself = [](const StackFrame& frame, const SamplePoint&) { return std::string(frame.name); };
  const auto host = [](const StackFrame& frame, const SamplePoint&) { return std::string(frame.host().name); };
  std::vector<std::string> others;
  for (const auto& [name, time] : profile.other_threads())
    others.push_back(fmt::format("{} {}", name, time_text(time)));
  return findings_text(log, kRowsInTable, kLeastShareInTable) +
         time_table(profile, "Methods, without all that they call", amounts_by(profile, &Cost::nanoseconds, itself)) +
         time_table(profile, "Methods, with what is inlined into them", amounts_by(profile, &Cost::nanoseconds, host)) +
         (others.empty() ? "" : fmt::format("\nBesides, in the VM's own threads: {}\n", join(others, ", ")));
}

std::string collapsed_stacks(const RunLog& log, bool of_bytes) {
  constexpr int64_t kNanosecondsInMicrosecond = 1000;
  require_samples(log);
  const auto stack_of = [](const StackFrame& leaf, const SamplePoint& point) {
    std::vector<std::string> names;
    if (!point.class_name.empty()) names.push_back("new " + without_addresses(point.class_name));
    for (const StackFrame* frame = &leaf; frame != nullptr; frame = frame->caller) names.emplace_back(frame->name);
    std::ranges::reverse(names);
    for (std::string& name : names)
      std::ranges::replace_if(
          name, [](char c) { return c == ';' || c == '\n' || c == '\r'; }, '_');
    return join(names, ";");
  };
  std::string text;
  for (const auto& [stack, amount] :
       amounts_by(log.profile(), of_bytes ? &Cost::bytes : &Cost::nanoseconds, stack_of)) {
    text += fmt::format("{} {}\n", stack, of_bytes ? amount : amount / kNanosecondsInMicrosecond);
  }
  return text;
}

std::string cost_changes_text(const Profile& before, const Profile& after) {
  constexpr Measure kTime{&Cost::nanoseconds, 30'000'000, time_text, "slower", "faster"};
  constexpr Measure kBytes{&Cost::bytes, 2 * kMiB, size_text, "allocates more", "allocates less"};
  if (before.is_empty() || after.is_empty()) return "";
  return fmt::format("- {}\n+ {}\n{}{}\n", headline_text(before), headline_text(after),
                     changes_in(kTime, before, after), changes_in(kBytes, before, after));
}

}  // namespace minispot::explain
