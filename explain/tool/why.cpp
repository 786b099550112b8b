#include "explain/tool/why.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.h"
#include "explain/tool/phrases.h"

namespace minispot::explain {
namespace {

constexpr size_t kMostNamesListed = 8;
constexpr size_t kMostCompilationsTold = 40;

std::string listed(const std::set<std::string>& names) {
  const size_t shown = std::min(names.size(), kMostNamesListed);
  const std::string text = join(std::vector(names.begin(), std::next(names.begin(), static_cast<int>(shown))), ", ");
  return shown == names.size() ? text : fmt::format("{} and {} more", text, names.size() - shown);
}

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
  Storyteller(const Method& method, const RunLog& log) : method_(method), log_(log), best_(method.best_compilation()) {}

  std::vector<Section> tell() {
    tell_compilations();
    if (is_optimized()) {
      const Decisions decisions = log_.read_decisions(*best_);
      tell_calls(decisions);
      tell_allocations(decisions);
      tell_locks(decisions);
      tell_bets(decisions);
    } else {
      tell_allocations_when_inlined();
    }
    tell_failed_bets();
    std::erase_if(sections_, [](const Section& section) { return section.lines.empty(); });
    return std::move(sections_);
  }

 private:
  bool is_optimized() const { return best_ != nullptr && best_->tier == kC2Tier; }
  void begin(std::string title) { sections_.push_back({std::move(title), {}}); }
  void begin_about_best(std::string_view title) { begin(fmt::format("{} in #{}", title, best_->id)); }
  void say(std::string line) { sections_.back().lines.push_back(without_addresses(std::move(line))); }
  std::string at(const Place& place) const { return place_text(place, method_); }

  void tell_compilations() {
    begin(best_ == nullptr ? "Not compiled" : fmt::format("Compiled up to tier {}", best_->tier));
    const size_t skipped = method_.compilations.size() - std::min(method_.compilations.size(), kMostCompilationsTold);
    if (skipped > 0) say(fmt::format("After {}:", counted(static_cast<int64_t>(skipped), "earlier compilation")));
    for (const Compilation* each : std::span(method_.compilations).subspan(skipped)) say(history_line(*each));
    if (!is_optimized()) say(obstacle());
    std::set<std::string> hosts;
    for (const Compilation* host : method_.inlined_into) {
      if (host->is_installed()) hosts.insert(host->method->name);
    }
    if (!hosts.empty()) say(fmt::format("It is inlined into {}.", listed(hosts)));
  }

  // What keeps the method from the next tier.
  std::string obstacle() const {
    if (log_.flag("UseCompiler") == 0) return "The compilers are off (-Xint).";
    if (method_.counts && !method_.counts->may_compile) return "A compile command excludes it.";
    if (best_ != nullptr && best_->tier >= log_.flag("TieredStopAtLevel")) return "TieredStopAtLevel allows no more.";
    if (best_ != nullptr && best_->tier == 1) return "It stays at tier 1, since C2 declined it or could do no better.";
    if (!method_.counts) {
      return method_.is_library
                 ? "The log has a library method's counts only with -XX:CompileCommand=print."
                 : "The log has no counts for it: the interpreter did not run it, or the log is cut off.";
    }
    const Progress& progress = best_ == nullptr ? method_.counts->interpreted : method_.counts->profiled;
    const std::string text = best_ == nullptr ? progress_text(progress, "In the interpreter", "Compiling")
                                              : progress_text(progress, "While it was profiled", "C2");
    if (!is_hot_enough(progress)) return text;
    if (!method_.inlined_into.empty()) return text + " Calls that were inlined count too, and need no code of its own.";
    if (log_.flag("BackgroundCompilation") == 0) return text;
    return text + " The program ended before the compiler was done; -Xbatch waits for it.";
  }

  void tell_calls(const Decisions& decisions) {
    begin_about_best("Calls");
    std::set<std::string> inlined;
    for (const Call& call : decisions.calls) {
      if (call.inlined) inlined.insert(call.callee);
    }
    if (!inlined.empty()) say(fmt::format("Inlined: {}.", listed(inlined)));
    std::set<std::string> told;
    for (const Call& call : decisions.calls) {
      const std::string line = fmt::format("{}: {} is not inlined: {}", at(call.path.back()), call.callee, call.reason);
      if (call.inlined || !told.insert(line).second) continue;
      say(line);
      if (const std::string cure = cure_text(call, log_); !cure.empty()) say("  " + cure);
    }
  }

  void tell_allocations(const Decisions& decisions) {
    begin_about_best("Allocations");
    for (const Allocation& allocation : decisions.allocations) say(allocation_text(allocation, method_));
    if (log_.flag("DoEscapeAnalysis") == 0) {
      say("Escape analysis is off, so every `new` allocates.");
    } else if (decisions.allocations.empty()) {
      say("None.");
    }
  }

  // A method with no C2 code of its own may still be optimized as a part of its callers.
  void tell_allocations_when_inlined() {
    begin("Allocations where C2 inlined it");
    for (const Compilation* host : method_.inlined_into) {
      if (host != host->method->best_compilation()) continue;
      for (const Allocation& allocation : log_.read_decisions(*host).allocations) {
        if (allocation.place.method != method_.name || allocation.place.descriptor != method_.descriptor) continue;
        say(fmt::format("in {}, {}", host->method->name, allocation_text(allocation, method_)));
      }
    }
  }

  void tell_locks(const Decisions& decisions) {
    begin_about_best("Locks");
    for (const RemovedLock& lock : decisions.locks) say(fmt::format("{}: removed ({})", at(lock.place), lock.why));
  }

  void tell_bets(const Decisions& decisions) {
    begin_about_best("Bets");
    std::map<std::string, std::set<std::string>> places_by_reason;
    for (const Trap& trap : decisions.traps) places_by_reason[trap.reason].insert(at(trap.place));
    for (const auto& [reason, places] : places_by_reason) say(fmt::format("{}: {}", listed(places), bet_text(reason)));
    for (const std::string& assumption : decisions.assumptions) say("among the classes loaded, " + assumption);
  }

  void tell_failed_bets() {
    begin("Bets that failed");
    for (const Compilation* compilation : method_.compilations) {
      if (compilation->deoptimizations == 0) continue;
      const std::vector<Deoptimization> kept = log_.read_decisions(*compilation).deoptimizations;
      for (const Deoptimization& deoptimization : kept) tell_deoptimization(*compilation, deoptimization);
      if (const int64_t rest = compilation->deoptimizations - std::ssize(kept); rest > 0) {
        say(fmt::format("#{} had {}.", compilation->id, counted(rest, "more deoptimization")));
      }
    }
    if (is_optimized() && sections_.back().lines.empty()) say("None.");
  }

  void tell_deoptimization(const Compilation& compilation, const Deoptimization& deoptimization) {
    const std::string& reason = deoptimization.trap.reason;
    const std::string cause =
        reason == "none" ? "was stopped by the VM, with no bet lost" : "lost its bet that " + bet_text(reason);
    say(fmt::format("{:.0f} ms, {}: #{} {}", deoptimization.time, at(deoptimization.trap.place), compilation.id,
                    cause));
    for (const std::string& object : deoptimization.objects) say("  rematerialized " + object);
  }

  const Method& method_;
  const RunLog& log_;
  const Compilation* best_;
  std::vector<Section> sections_;
};

// With a dot before each part, however the parts were separated.
std::string normal_form(std::string name) {
  name.erase(std::unique(name.begin(), name.end(), [](char a, char b) { return a == ':' && b == ':'; }), name.end());
  std::ranges::replace_if(
      name, [](char c) { return c == ':' || c == '/' || c == '$' || c == '#'; }, '.');
  return "." + name;
}

Failure no_such_method(const std::string& pattern, const RunLog& log) {
  if (log.flag("UseCompiler") == 0) return Failure("the compilers were off (-Xint), so the log has no methods");
  std::set<std::string> similar;
  const std::string wanted = normal_form(pattern);
  const std::string last_part = wanted.substr(wanted.rfind('.'));
  for (const Method* method : log.methods()) {
    if (!method->is_library && normal_form(method->name).find(last_part) != std::string::npos) {
      similar.insert(method->name);
    }
  }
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

std::vector<Section> story_of(const Method& method, const RunLog& log) { return Storyteller(method, log).tell(); }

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
