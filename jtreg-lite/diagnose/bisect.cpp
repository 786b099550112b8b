// Narrows a wrong result down in four steps: a mode that shows it, the lowest tier that does, the fewest methods that
// have to be compiled, and the passes without which it goes away.
#include <algorithm>
#include <map>

#include "base/function_ref.h"
#include "jtreg-lite/commands.h"
#include "jtreg-lite/diagnose/minimize.h"
#include "jtreg-lite/diagnose/user_program.h"
#include "jtreg-lite/jit/event_log.h"
#include "jtreg-lite/support/console.h"
#include "jtreg-lite/support/error.h"

namespace minispot::jtreg {
namespace {

constexpr double kSpareSeconds = 3;
constexpr double kSlowdownOverInterpreter = 5;

// What can be turned off that is not a pass.
const Words kSwitches = {"-XX:-Inline", "-XX:-ImplicitNullChecks", "-XX:UseAVX=0", "-XX:-UseOnStackReplacement"};

// A hidden class has another name in every run, so a pattern keeps only the start of it.
std::string pattern_for(const std::string& method) {
  const size_t end_of_class = method.rfind("::");
  const size_t suffix = std::min({method.find("$$Lambda"), method.find(".0x"), method.find("/0x"), method.find("+0x")});
  return suffix < end_of_class ? method.substr(0, suffix) + "*" + method.substr(end_of_class) : method;
}

class Bisection {
 public:
  explicit Bisection(const Options& options) : options_(options), user_(options) {}

  bool run() {
    if (!find_mode()) {
      say("The program gives the reference's result in every mode.\n");
      return true;
    }
    if (!user_.is_repeatable()) {
      fail("the reference's own result changes from run to run, so there is nothing to bisect");
    }
    const int tier = find_tier();
    if (tier == 0) {
      say("tier:    0. It differs with no compiler, so the fault is in the interpreter or the runtime\n");
      return false;
    }
    say(fmt::format("tier:    {} ({})\n", tier, tier == kC2Tier ? "C2" : "C1"));
    find_methods();
    find_pass(tier);
    say(fmt::format("repeat:  {}\n", shell_command(command_for(vm_, user_.program(), user_.program().runs.back()))));
    return false;
  }

 private:
  std::optional<std::string> difference_on(const Vm& vm) {
    show_progress(fmt::format("run {}", ++runs_));
    return find_difference(run_program(vm, user_.program()), user_.expected());
  }

  bool differs_with(const Words& flags) { return difference_on(vm_.forcing(flags)).has_value(); }

  // Modes that compile in the background come last, since they may not fail twice in the same way.
  bool find_mode() {
    std::vector<Mode> modes = options_.modes;
    std::ranges::stable_partition(modes, [](const Mode& mode) { return !mode.flags.empty(); });
    for (const Mode& mode : modes) {
      vm_ = options_.vm_in(mode);
      mode_slowdown_ = mode.timeout_factor * options_.vm.timeout_factor;
      if (const std::optional<std::string> difference = difference_on(vm_)) {
        say(fmt::format("mode:    {}\n{}", mode.name, prefix_lines(*difference, "         ")));
        return true;
      }
    }
    return false;
  }

  int find_tier() {
    const Outcomes interpreted = run_program(vm_.forcing({"-Xint"}), user_.program());
    if (find_difference(interpreted, user_.expected())) return 0;
    // If the fault is a hang, half of the runs to come wait for their limit. No right run is far slower than this one.
    const double enough_seconds = kSpareSeconds + kSlowdownOverInterpreter * total_seconds(interpreted);
    vm_.timeout_factor =
        std::min(vm_.timeout_factor, enough_seconds / user_.program().runs.front().timeout_seconds * mode_slowdown_);
    for (int tier = 1; tier < kC2Tier; tier++) {
      const Words flags = {"-XX:+TieredCompilation", fmt::format("-XX:TieredStopAtLevel={}", tier)};
      if (differs_with(flags)) {
        vm_ = vm_.forcing(flags);
        return tier;
      }
    }
    return kC2Tier;
  }

  // Visits the compilations of all runs.
  void observe(FunctionRef<void(const RunLog&, const Compilation&)> visit) {
    Program program = user_.program();
    std::vector<Path> logs;
    for (Run& each : program.runs) {
      logs.push_back(scratch_.path() / fmt::format("events{}", logs.size()));
      each.flags.push_back("-XX:EventLog=" + logs.back().string());
    }
    run_program(vm_, program);
    for (const Path& file : logs) {
      const RunLog log = read_event_log(file);
      for (const auto& [id, compilation] : log.compilations()) visit(log, compilation);
    }
  }

  Words flags_for(const Words& methods) const {
    Words flags = {"-XX:CompileCommand=quiet"};
    for (const std::string& method : methods) flags.push_back("-XX:CompileCommand=compileonly," + method);
    for (const std::string& callee : with_inlined(methods)) {
      if (!contains(methods, callee)) flags.push_back("-XX:CompileCommand=dontinline," + callee);
    }
    // `compileonly` adds up, so a program that has such commands of its own needs the opposite too.
    if (!has_own_list()) return flags;
    for (const auto& [method, callees] : inlined_by_) {
      if (!contains(methods, method)) flags.push_back("-XX:CompileCommand=exclude," + method);
    }
    return flags;
  }

  bool has_own_list() const {
    return std::ranges::any_of(user_.program().runs, [&](const Run& each) {
      const std::string command = join(command_for(vm_, user_.program(), each), " ");
      return contains_text(command, "compileonly") || contains_text(command, "CompileOnly");
    });
  }

  // A method that is left out is not inlined either, so each comes with those that it inlines.
  Words with_inlined(const Words& methods) const {
    Words all = methods;
    for (const std::string& method : methods) {
      if (!inlined_by_.contains(method)) continue;
      for (const std::string& callee : inlined_by_.at(method)) add_unique(all, callee);
    }
    return all;
  }

  void find_methods() {
    Words compiled;
    observe([&](const RunLog& log, const Compilation& compilation) {
      add_unique(compiled, pattern_for(compilation.method->name));
      Words& callees = inlined_by_[pattern_for(compilation.method->name)];
      for (const explain::Call& call : log.read_every_decision(compilation).calls) {
        if (call.inlined) add_unique(callees, pattern_for(call.callee));
      }
    });
    if (compiled.empty() || !differs_with(flags_for(with_inlined(compiled)))) {
      fail("the difference does not come back reliably, so it cannot be bisected; try -Xbatch");
    }
    const Words roots =
        minimize(compiled, [&](const Words& some) { return differs_with(flags_for(with_inlined(some))); });
    const Words needed =
        minimize(with_inlined(roots), [&](const Words& some) { return differs_with(flags_for(some)); });
    vm_ = vm_.forcing(flags_for(needed));
    report_methods(needed);
  }

  void report_methods(const Words& needed) const {
    Words outermost;
    Words inlined;
    for (const std::string& method : needed) {
      const bool is_inlined = std::ranges::any_of(needed, [&](const std::string& caller) {
        return caller != method && inlined_by_.contains(caller) && contains(inlined_by_.at(caller), method);
      });
      (is_inlined ? inlined : outermost).push_back(method);
    }
    if (outermost.empty()) std::swap(outermost, inlined);
    say(fmt::format("method:  {}\n", join(outermost, ", ")));
    if (!inlined.empty()) say(fmt::format("         with {} inlined\n", join(inlined, ", ")));
  }

  // An early pass often only prepares the ground for the faulty one, so the last that cures is the one to name.
  void find_pass(int tier) {
    Words passes;
    observe([&](const RunLog& log, const Compilation& compilation) {
      for (const explain::GraphSnapshot& graph : log.read_snapshots(compilation)) add_unique(passes, graph.pass);
    });
    std::erase_if(passes, [&](const std::string& pass) { return differs_with({"-XX:DisablePass=" + pass}); });
    Words cures = kSwitches;
    std::erase_if(cures, [&](const std::string& flag) { return differs_with({flag}); });
    if (passes.empty()) {
      say(fmt::format("pass:    none cures it, so the fault is in {}, the back end or the runtime\n",
                      tier == kC2Tier ? "parsing, folding" : "C1's own translation"));
    } else {
      say(fmt::format("pass:    {0} (-XX:DisablePass={0} cures it)\n", passes.back()));
      passes.pop_back();
    }
    for (const std::string& pass : passes) cures.push_back("-XX:DisablePass=" + pass);
    if (!cures.empty()) say(fmt::format("         also cured by {}\n", join(cures, ", ")));
  }

  const Options& options_;
  const UserProgram user_;
  const ScratchFolder scratch_;
  Vm vm_;  // With all that is known to keep the difference.
  std::map<std::string, Words> inlined_by_;
  double mode_slowdown_ = 1;
  int runs_ = 0;
};

}  // namespace

bool bisect(const Options& options) { return Bisection(options).run(); }

}  // namespace minispot::jtreg
