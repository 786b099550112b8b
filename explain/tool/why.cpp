#include "explain/tool/why.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "base/suggestion.h"
#include "base/text.h"
#include "explain/tool/phrases.h"

namespace minispot::explain {
namespace {

constexpr size_t kMostCompilationsTold = 40;
constexpr size_t kMostHostsTold = 3;

std::string progress_text(const Progress& progress, std::string_view where, std::string_view goal) {
  return fmt::format("{} it counted {} and {}. {} needs {}; or {}, and {} and iterations together; or {}.", where,
                     counted(progress.calls, "call"), counted(progress.back_edges, "loop iteration"), goal,
                     counted(progress.calls_needed, "call"), counted(progress.fewest_calls, "call"),
                     counted(progress.total_needed, "call"), counted(progress.back_edges_needed, "iteration"));
}

bool is_hot_enough(const Progress& progress) {
  return progress.calls >= progress.calls_needed || progress.back_edges >= progress.back_edges_needed ||
         (progress.calls >= progress.fewest_calls && progress.calls + progress.back_edges >= progress.total_needed);
}

std::string history_line(const Compilation& compilation) {
  const std::string start =
      fmt::format("{:.0f} ms: #{}, {}", compilation.start_time, compilation.id, tier_text(compilation));
  if (compilation.outcome.empty()) return start + ": not finished when the log ends";
  if (!compilation.is_installed()) return fmt::format("{}: {}: {}", start, compilation.outcome, compilation.failure);
  std::string installed = fmt::format("{}: {} of code", start, counted(compilation.code_size, "byte"));
  if (compilation.loops_handed_over > 0) installed += "; handed a running loop over";
  if (!compilation.retirement_time) return installed;
  return fmt::format("{}; retired at {:.0f} ms ({})", installed, *compilation.retirement_time,
                     compilation.retirement_reason);
}

class Storyteller {
 public:
  Storyteller(const Method& method, const RunLog& log)
      : method_(method), log_(log), best_(method.best_compilation()), hosts_(optimized_hosts(method)) {}

  std::vector<Section> tell(const Compilation* chosen) {
    tell_compilations();
    if (chosen != nullptr || method_.is_optimized()) {
      tell_decisions(chosen != nullptr ? *chosen : *best_);
    } else {
      for (const Compilation* host : hosts_ | std::views::take(kMostHostsTold)) tell_decisions(*host);
    }
    tell_failed_bets();
    std::erase_if(sections_, [](const Section& section) { return section.lines.empty(); });
    return std::move(sections_);
  }

 private:
  void begin(std::string title) { sections_.push_back({without_addresses(std::move(title)), {}}); }
  void say(std::string line) { sections_.back().lines.push_back(without_addresses(std::move(line))); }
  std::string at(const Place& place, const CallerPlaces& callers) const { return place_text(place, callers, method_); }

  std::string code_text(const Compilation& code) const {
    return fmt::format("#{}{}", code.id, code.method == &method_ ? "" : " of " + code.method->name);
  }

  bool passes_through_it(const Place& place, const CallerPlaces& callers) const {
    const auto is_its = [&](const Place& each) {
      return each.method == method_.name && each.descriptor == method_.descriptor;
    };
    return is_its(place) || std::ranges::any_of(callers, is_its);
  }

  // Of another method's code, only those that were made within this one.
  Decisions decisions_in(const Compilation& code) const {
    Decisions decisions = log_.read_decisions(code);
    if (code.method == &method_) return decisions;
    const auto is_elsewhere = [&](const auto& each) { return !passes_through_it(each.place, each.callers); };
    std::erase_if(decisions.calls, [&](const Call& call) { return !passes_through_it(call.path.back(), call.path); });
    std::erase_if(decisions.allocations, is_elsewhere);
    std::erase_if(decisions.locks, is_elsewhere);
    std::erase_if(decisions.traps, is_elsewhere);
    std::erase_if(decisions.deoptimizations, [&](const Deoptimization& each) { return is_elsewhere(each.trap); });
    decisions.assumptions.clear();
    return decisions;
  }

  void tell_compilations() {
    begin(!method_.is_optimized() && !hosts_.empty() ? "Compiled by C2 only inside its callers"
          : best_ == nullptr                         ? "Not compiled"
                                                     : fmt::format("Compiled up to tier {}", best_->tier));
    const size_t skipped = method_.compilations.size() - std::min(method_.compilations.size(), kMostCompilationsTold);
    if (skipped > 0) say(fmt::format("After {}:", counted(skipped, "earlier compilation")));
    for (const Compilation* each : std::span(method_.compilations).subspan(skipped)) say(history_line(*each));
    if (!method_.is_optimized() && hosts_.empty()) say(obstacle_text(method_, log_));
    std::set<std::string> by_c1;
    std::set<std::string> by_c2;
    for (const Compilation* host : method_.inlined_into) {
      if (host->is_installed()) (host->tier == kC2Tier ? by_c2 : by_c1).insert(host->method->name);
    }
    if (!by_c2.empty()) say(fmt::format("C2 inlined it into {}.", listed(by_c2)));
    if (by_c2.empty() && !by_c1.empty()) say(fmt::format("C1 inlined it into {}.", listed(by_c1)));
    if (!method_.is_optimized() && !hosts_.empty())
      say("That code no longer calls it, so it needs no C2 code of its own.");
  }

  void tell_decisions(const Compilation& code) {
    const Decisions decisions = decisions_in(code);
    begin("Calls in " + code_text(code));
    tell_calls(decisions);
    begin("Allocations in " + code_text(code));
    if (code.is_optimized()) tell_allocations(decisions);
    if (code.tier != kC2Tier) say("C1 removes none.");
    begin("Locks in " + code_text(code));
    for (const PlacedReason& lock : decisions.locks)
      say(fmt::format("{}: removed ({})", at(lock.place, lock.callers), lock.reason));
    begin("Bets in " + code_text(code));
    tell_bets(decisions);
  }

  void tell_calls(const Decisions& decisions) {
    std::set<std::string> inlined;
    for (const Call& call : decisions.calls) {
      if (call.inlined) inlined.insert(call.callee);
    }
    if (!inlined.empty()) say(fmt::format("Inlined: {}.", listed(inlined)));
    std::set<std::string> told;
    for (const Call& call : decisions.calls) {
      const std::string line =
          fmt::format("{}: {}", at(call.path.back(), {call.path.rbegin() + 1, call.path.rend()}), refusal_text(call));
      if (call.inlined || !told.insert(line).second) continue;
      say(line);
      if (const std::string cure = cure_text(call, log_); !cure.empty()) say("  " + cure);
    }
  }

  void tell_allocations(const Decisions& decisions) {
    if (log_.flag("DoEscapeAnalysis") == 0) say("Escape analysis is off, so every `new` allocates.");
    if (log_.flag("DoEscapeAnalysis") != 0 && decisions.allocations.empty()) say("None.");
    if (!decisions.allocations.empty()) say(removals_text(decisions.allocations) + ".");
    for (const Allocation& allocation : decisions.allocations) say(allocation_text(allocation, method_));
  }

  // One in the library's code is named by the user's line that called it.
  void tell_bets(const Decisions& decisions) {
    std::map<std::string, std::set<std::string>> places_by_reason;
    for (const PlacedReason& trap : decisions.traps) {
      const auto own = std::ranges::find_if(trap.callers, is_own_code, &Place::method);
      const bool is_in_library = !is_own_code(trap.place.method) && own != trap.callers.end();
      places_by_reason[trap.reason].insert(is_in_library ? fmt::format("{} (in {})", at(*own, {}), trap.place.method)
                                                         : at(trap.place, {}));
    }
    for (const auto& [reason, places] : places_by_reason) say(fmt::format("{}: {}", listed(places), bet_text(reason)));
    for (const std::string& assumption : decisions.assumptions) say("among the classes loaded, " + assumption);
  }

  void tell_failed_bets() {
    begin("Bets that failed");
    std::map<int, const Compilation*> all;
    for (const Compilation* each : method_.compilations) all[each->id] = each;
    for (const Compilation* each : method_.inlined_into) all[each->id] = each;
    for (const auto& [id, code] : all) {
      if (code->deoptimizations == 0) continue;
      const std::vector<Deoptimization> kept = decisions_in(*code).deoptimizations;
      for (const Deoptimization& deoptimization : kept) tell_deoptimization(*code, deoptimization);
      if (const int64_t rest = code->deoptimizations - std::ssize(kept); rest > 0 && code->method == &method_) {
        say(fmt::format("#{} had {}.", id, counted(rest, "more deoptimization")));
      }
    }
    if (method_.is_optimized() && sections_.back().lines.empty()) say("None.");
  }

  void tell_deoptimization(const Compilation& code, const Deoptimization& deoptimization) {
    const PlacedReason& trap = deoptimization.trap;
    const std::string cause = trap.reason == "none" ? "was stopped by the VM, with no bet lost"
                                                    : "lost its bet that " + bet_text(trap.reason);
    say(fmt::format("{:.0f} ms, {}: {} {}", deoptimization.time, at(trap.place, trap.callers), code_text(code), cause));
    for (const std::string& object : deoptimization.objects) say("  rematerialized " + object);
  }

  const Method& method_;
  const RunLog& log_;
  const Compilation* best_;
  const std::vector<const Compilation*> hosts_;
  std::vector<Section> sections_;
};

// With a dot before each part, however the parts were separated.
std::string normal_form(std::string name) {
  name = without_addresses(std::move(name));
  name.erase(std::unique(name.begin(), name.end(), [](char a, char b) { return a == ':' && b == ':'; }), name.end());
  std::ranges::replace_if(
      name, [](char c) { return c == ':' || c == '/' || c == '$' || c == '#'; }, '.');
  return "." + name;
}

Failure no_such_method(const std::string& pattern, const RunLog& log) {
  std::set<std::string> similar;
  const std::string wanted = normal_form(pattern);
  const std::string last_part = wanted.substr(wanted.rfind('.'));
  for (const Method* method : log.methods()) {
    if (method->is_library) continue;
    const std::string name = normal_form(method->name);
    const std::array its_last_part = {std::string_view(name).substr(name.rfind('.'))};
    if (name.find(last_part) != std::string::npos || !nearest_name(last_part, its_last_part).empty())
      similar.insert(without_addresses(method->name));
  }
  if (similar.empty() && log.flag("UseCompiler") == 0)
    return Failure("the compilers were off (-Xint), so the log has only the methods of its samples");
  const std::string advice = similar.empty() ? "It never ran, or it is a library method that was never compiled."
                                             : fmt::format("It has {}.", listed(similar));
  return Failure(fmt::format("the log has no method '{}'. {}", pattern, advice));
}

std::vector<const Method*> methods_named(const std::string& pattern, const RunLog& log) {
  const std::string wanted = normal_form(pattern.substr(0, pattern.find('(')));
  std::vector<const Method*> found;
  for (const Method* method : log.methods()) {
    // The user's own hide the library's of the same name.
    if (method->is_library && !found.empty() && !found.front()->is_library) break;
    if (normal_form(method->name).ends_with(wanted)) found.push_back(method);
  }
  if (found.empty()) throw no_such_method(pattern, log);
  return found;
}

}  // namespace

std::vector<Section> story_of(const Method& method, const RunLog& log, const Compilation* chosen) {
  return Storyteller(method, log).tell(chosen);
}

std::vector<const Compilation*> optimized_hosts(const Method& method) {
  std::vector<const Compilation*> hosts;
  for (const Compilation* host : method.inlined_into) {
    const bool is_last = !host->retirement_time || host == host->method->best_compilation();
    const bool is_new = std::ranges::count(hosts, host) == 0;
    if (host->is_optimized() && is_last && is_new) hosts.push_back(host);
  }
  return hosts;
}

std::string obstacle_text(const Method& method, const RunLog& log) {
  const Compilation* best = method.best_compilation();
  if (log.flag("UseCompiler") == 0) return "The compilers are off (-Xint).";
  if (method.counts && !method.counts->may_compile) return "A compile command excludes it.";
  if (best != nullptr && best->tier >= log.flag("TieredStopAtLevel"))
    return fmt::format("TieredStopAtLevel is {}, and allows no more.", log.flag("TieredStopAtLevel"));
  if (best != nullptr && best->tier == 1) return "It stays at tier 1, since C2 declined it or could do no better.";
  if (!method.counts) {
    return method.is_library ? "The log has a library method's counts only with -XX:CompileCommand=print."
                             : "The log has no counts for it: the interpreter did not run it, or the log is cut off.";
  }
  const Progress& progress = best == nullptr ? method.counts->interpreted : method.counts->profiled;
  const std::string text = best == nullptr ? progress_text(progress, "In the interpreter", "Compiling")
                                           : progress_text(progress, "While it was profiled", "C2");
  if (!is_hot_enough(progress)) return text;
  if (!method.inlined_into.empty()) return text + " Calls that were inlined count too, and need no code of its own.";
  if (log.flag("BackgroundCompilation") == 0) return text;
  return text + " The program ended before the compiler was done; -Xbatch waits for it.";
}

std::string why_text(const std::string& pattern, const RunLog& log) {
  std::vector<std::string> stories;
  for (const Method* method : methods_named(pattern, log)) {
    std::string& text = stories.emplace_back(signature_text(*method) + "\n");
    for (const Section& section : story_of(*method, log)) {
      text += fmt::format("\n{}\n", section.title);
      for (const std::string& line : section.lines) text += fmt::format("  {}\n", line);
    }
  }
  return join(stories, "\n");
}

}  // namespace minispot::explain
