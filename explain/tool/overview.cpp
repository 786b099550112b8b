#include "explain/tool/overview.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "explain/tool/hot.h"
#include "explain/tool/phrases.h"

namespace minispot::explain {
namespace {

constexpr size_t kMethodsInSummary = 8;

// The last C2 code for the method's entry, and for each of its loops.
std::vector<const Compilation*> last_optimized_code(const Method& method) {
  std::map<int, const Compilation*> by_entry;
  for (const Compilation* each : method.compilations) {
    if (each->is_optimized()) by_entry[each->osr_bci] = each;
  }
  std::vector<const Compilation*> code;
  for (const auto& [entry, compilation] : by_entry) code.push_back(compilation);
  return code;
}

std::string compilations_line(const RunLog& log) {
  int64_t by_c1 = 0;
  int64_t by_c2 = 0;
  int64_t declined = 0;
  for (const auto& [id, compilation] : log.compilations()) {
    if (compilation.is_installed()) (compilation.tier == kC2Tier ? by_c2 : by_c1)++;
    if (compilation.outcome == "declined") declined++;
  }
  return fmt::format("{:.0f} ms, {} loaded; {} by C1, {} by C2{}\n", log.facts().duration,
                     counted(log.facts().classes_loaded, "class"), counted(by_c1, "compilation"), grouped(by_c2),
                     declined > 0 ? fmt::format(", {} declined", declined) : "");
}

std::string pauses_line(const RunLog& log) {
  int64_t objects = 0;
  for (const DeoptimizationMark& mark : log.deoptimizations()) objects += mark.objects;
  double milliseconds = 0;
  for (const CollectionMark& mark : log.collections()) milliseconds += mark.milliseconds;
  return fmt::format("{}, {} rematerialized; {} in {:.1f} ms\n",
                     counted(std::ssize(log.deoptimizations()), "deoptimization"), counted(objects, "object"),
                     counted(std::ssize(log.collections()), "collection"), milliseconds);
}

std::string method_line(const Method& method, const RunLog& log) {
  const std::vector<Allocation> allocations = log.read_decisions(*method.best_compilation()).allocations;
  std::vector<std::string> parts = {"tier 4"};
  if (!allocations.empty()) parts.push_back(removals_text(allocations));
  if (method.deoptimizations() > 0) parts.push_back(counted(method.deoptimizations(), "deoptimization"));
  return fmt::format("  {}: {}\n", without_addresses(method.name), join(parts, ", "));
}

std::string own_methods_text(const RunLog& log) {
  std::vector<const Method*> optimized;
  for (const Method* method : log.methods()) {
    if (!method->is_library && method->is_optimized()) optimized.push_back(method);
  }
  if (optimized.empty()) {
    const char* advice =
        log.flag("BackgroundCompilation") != 0 ? " A short program may need -Xbatch to get there." : "";
    return fmt::format("None of your methods reached C2; `why` gives a method's counts.{}\n", advice);
  }
  std::string text;
  const size_t shown = std::min(optimized.size(), kMethodsInSummary);
  for (const Method* method : std::span(optimized).first(shown)) text += method_line(*method, log);
  if (shown < optimized.size()) text += fmt::format("  and {} more at tier 4\n", optimized.size() - shown);
  return text;
}

// Counts the things that two runs may share, without their places: an edit moves the lines, and that is no change.
using Facts = std::map<std::string, int>;

Facts facts_of(const Method* method, const RunLog& log) {
  if (method == nullptr) return {};
  const Compilation* best = method->best_compilation();
  Facts facts = {{best != nullptr ? fmt::format("reaches tier {}", best->tier) : "is not compiled", 1}};
  if (method->is_optimized()) {
    const Decisions decisions = log.read_decisions(*best);
    for (const Call& call : decisions.calls) {
      facts[call.inlined ? "inlines " + call.callee : fmt::format("calls {}: {}", call.callee, call.reason)]++;
    }
    for (const Allocation& each : decisions.allocations) {
      facts[fmt::format("new {} in {}: {}{}{}", each.class_name, each.place.method, each.fate,
                        each.cause.empty() ? "" : ", ", each.cause)]++;
    }
    for (const PlacedReason& lock : decisions.locks) facts["removes a lock in " + lock.place.method]++;
  }
  for (const Compilation* compilation : method->compilations) {
    if (compilation->deoptimizations == 0) continue;
    for (const Deoptimization& each : log.read_decisions(*compilation).deoptimizations) {
      facts[fmt::format("deoptimizes in {}: {}", each.trap.place.method, each.trap.reason)]++;
    }
  }
  Facts comparable;
  for (const auto& [fact, count] : facts) comparable[without_addresses(fact)] += count;
  return comparable;
}

std::string surplus_text(char sign, const Facts& facts, const Facts& others) {
  std::string text;
  for (const auto& [fact, count] : facts) {
    const int surplus = count - (others.contains(fact) ? others.at(fact) : 0);
    if (surplus > 0) {
      text += fmt::format("  {} {}{}\n", sign, fact, surplus > 1 ? fmt::format(" ({} times)", surplus) : "");
    }
  }
  return text;
}

}  // namespace

std::string summary_text(const RunLog& log) {
  return compilations_line(log) + pauses_line(log) + own_methods_text(log);
}

std::string allocations_text(const RunLog& log) {
  std::string text;
  for (const Method* method : log.methods()) {
    std::vector<Allocation> listed;
    for (const Compilation* compilation : last_optimized_code(*method)) {
      const std::vector<Allocation> allocations = log.read_decisions(*compilation).allocations;
      if (allocations.empty() || allocations == listed) continue;
      listed = allocations;
      text += fmt::format("{}, #{}, {}\n", signature_text(*method), compilation->id, tier_text(*compilation));
      for (const Allocation& allocation : allocations) {
        text += fmt::format("  {}\n", allocation_text(allocation, *method));
      }
    }
  }
  return text.empty() ? "No code from C2 has an allocation that escape analysis saw. Other tiers remove none.\n" : text;
}

std::string diff_text(const RunLog& before, const RunLog& after, bool with_library) {
  std::vector<const Method*> methods = after.methods();
  for (const Method* method : before.methods()) {
    if (after.find_method(method->name, method->descriptor) == nullptr) methods.push_back(method);
  }
  std::string text;
  for (const Method* method : methods) {
    const bool is_hidden = without_addresses(method->name) != method->name;
    if (is_hidden || (method->is_library && !with_library)) continue;
    const Facts old_facts = facts_of(before.find_method(method->name, method->descriptor), before);
    const Facts new_facts = facts_of(after.find_method(method->name, method->descriptor), after);
    if (old_facts == new_facts) continue;
    text += fmt::format("\n{}\n{}{}", signature_text(*method), surplus_text('-', old_facts, new_facts),
                        surplus_text('+', new_facts, old_facts));
  }
  if (text.empty()) {
    text = fmt::format("\nThe compilers did the same with {} methods.\n", with_library ? "all" : "your");
  }
  return fmt::format("{}- {}+ {}- {}+ {}{}", cost_changes_text(before.profile(), after.profile()),
                     compilations_line(before), compilations_line(after), pauses_line(before), pauses_line(after),
                     text);
}

}  // namespace minispot::explain
