#include "jtreg-lite/jit/subjects.h"

#include <fnmatch.h>

#include <algorithm>

#include "c2/ir/ops.h"
#include "runtime/code/trap_reason.h"

namespace minispot::jtreg {
namespace {

using explain::GraphSnapshot;
using Items = std::vector<Item>;

// `*` matches anything, and the name's package and outer classes may be left out.
bool is_named(const std::string& name, const std::string& pattern) {
  const std::string glob = replace_all(pattern, "[", "\\[");
  return fnmatch(glob.c_str(), name.c_str(), 0) == 0 || fnmatch(("*[.$]" + glob).c_str(), name.c_str(), 0) == 0;
}

// An operand that is left out matches everything.
bool has_name(const Assertion& assertion, const std::string& name) {
  return assertion.operands.empty() || is_named(name, assertion.operands.front());
}

// A misspelt word would make `not` and `= 0` hold for ever.
void require_one_of(const Words& known, std::string_view word) {
  if (!contains(known, word)) fail("'{}' is none of: {}", word, join(known, " "));
}

Words trap_reasons() { return {std::begin(kTrapReasonNames), std::end(kTrapReasonNames)}; }

// Code is also deoptimized when an assumption breaks, which is no trap.
void require_deoptimization_reason(const Assertion& assertion) {
  const Words reasons = concat({trap_reasons(), {"invalidated"}});
  if (std::ranges::none_of(reasons, [&](const std::string& reason) { return has_name(assertion, reason); })) {
    require_one_of(reasons, assertion.operands.front());
  }
}

// Of every overload.
std::vector<const Compilation*> compilations_of(const Assertion& assertion, const RunLog& log) {
  std::vector<const Compilation*> found;
  for (const auto& [id, compilation] : log.compilations()) {
    if (compilation.method->name == assertion.method) found.push_back(&compilation);
  }
  return found;
}

const Compilation& chosen_compilation(const Assertion& assertion, const RunLog& log) {
  const Compilation* chosen = nullptr;
  std::string why_not;
  for (const Compilation* each : compilations_of(assertion, log)) {
    if (each->tier != kC2Tier || each->is_osr() != assertion.wants_osr) continue;
    if (!each->is_installed()) why_not = fmt::format(" ({}: {})", each->outcome, each->failure);
    if (each->is_installed() && (chosen == nullptr || assertion.wants_last)) chosen = each;
  }
  if (chosen == nullptr) {
    fail<NotCompiled>("{} has no tier 4 compilation{}{}", assertion.method,
                      assertion.wants_osr ? " for a running loop" : "", why_not);
  }
  return *chosen;
}

explain::Decisions chosen_decisions(const Assertion& assertion, const RunLog& log) {
  return log.read_every_decision(chosen_compilation(assertion, log));
}

GraphSnapshot chosen_graph(const Assertion& assertion, const RunLog& log) {
  const std::vector<GraphSnapshot> graphs = log.read_snapshots(chosen_compilation(assertion, log));
  if (graphs.empty()) fail("the event log has no graphs");
  if (assertion.pass.empty()) return graphs.back();
  const GraphSnapshot* chosen = nullptr;
  Words passes;
  for (const GraphSnapshot& graph : graphs) {
    if (graph.pass == assertion.pass && assertion.is_before_pass && &graph != &graphs.front()) return *(&graph - 1);
    if (graph.pass == assertion.pass && !assertion.is_before_pass) chosen = &graph;
    add_unique(passes, graph.pass);
  }
  if (chosen == nullptr) fail<NotCompiled>("there is no such graph; the passes were: {}", join(passes, " "));
  return *chosen;
}

Items tiers(const Assertion& assertion, const RunLog& log) {
  require_one_of({"1", "2", "3", "4"}, assertion.operands.front());
  Items items;
  for (const Compilation* each : compilations_of(assertion, log)) {
    const bool is_wanted =
        std::to_string(each->tier) == assertion.operands.front() && (each->is_osr() || !assertion.wants_osr);
    items.push_back({is_wanted && each->is_installed(), fmt::format("{}tier {} {} {}", each->is_osr() ? "osr " : "",
                                                                    each->tier, each->outcome, each->failure)});
  }
  return items;
}

Items deoptimizations(const Assertion& assertion, const RunLog& log) {
  require_deoptimization_reason(assertion);
  Items items;
  for (const Compilation* code : compilations_of(assertion, log)) {
    for (const auto& [reason, objects] : log.read_rematerializations(*code)) {
      // C1's code goes back to the interpreter on its way to a loop's tier 4 code, which is no lost bet.
      const bool is_wanted = assertion.operands.empty() ? code->tier == kC2Tier : has_name(assertion, reason);
      items.push_back({is_wanted, fmt::format("tier {} {}", code->tier, reason)});
    }
  }
  return items;
}

Items rebuilt_objects(const Assertion& assertion, const RunLog& log) {
  Items items;
  for (const Compilation* code : compilations_of(assertion, log)) {
    for (const auto& [reason, objects] : log.read_rematerializations(*code)) {
      for (const auto& [class_name, locks] : objects)
        items.push_back({has_name(assertion, class_name), class_name, assertion.subject == "relocked" ? locks : 1.0});
    }
  }
  return items;
}

Items calls(const Assertion& assertion, const RunLog& log) {
  const std::string reason = assertion.operands.size() > 1 ? "*" + assertion.operands.back() + "*" : "*";
  Items items;
  for (const explain::Call& call : chosen_decisions(assertion, log).calls) {
    const bool is_wanted = call.inlined == (assertion.subject == "inlined") && is_named(call.reason, reason);
    items.push_back({is_wanted && has_name(assertion, call.callee),
                     fmt::format("{} {} \"{}\"", call.inlined ? "inlined" : "called", call.callee, call.reason)});
  }
  return items;
}

Items nodes(const Assertion& assertion, const RunLog& log) {
  Words all_ops;
  for (const c2::OpFacts& facts : c2::kOpFacts) all_ops.emplace_back(facts.name);
  const std::string wanted = assertion.subject == "allocations" ? "New,NewArray,Box" : assertion.operands.front();
  const std::vector<std::string_view> ops = split(wanted, ',');
  for (const std::string_view op : ops) require_one_of(all_ops, op);
  Items items;
  for (const explain::OpCount& node : chosen_graph(assertion, log).ops) {
    const double amount = assertion.subject == "nodes" ? node.count : node.frequency;
    items.push_back({std::ranges::count(ops, node.op) > 0, fmt::format("{} {:.3g}", node.op, amount), amount});
  }
  return items;
}

Items escapes(const Assertion& assertion, const RunLog& log) {
  const std::string& word = assertion.operands.back();
  require_one_of({"NoEscape", "ArgEscape", "GlobalEscape", "Eliminated", "Sunk", "OnStack", "Kept"}, word);
  Items items;
  for (const explain::Allocation& each : chosen_decisions(assertion, log).allocations) {
    items.push_back({has_name(assertion, each.class_name) && (each.state == word || each.fate == word),
                     fmt::format("{} {} {} {}", each.class_name, each.state, each.fate, each.cause)});
  }
  return items;
}

Items reasons_of(const Assertion& assertion, const std::vector<explain::PlacedReason>& decisions) {
  Items items;
  for (const explain::PlacedReason& each : decisions) items.push_back({has_name(assertion, each.reason), each.reason});
  return items;
}

Items locks(const Assertion& assertion, const RunLog& log) {
  if (!assertion.operands.empty()) require_one_of({"unshared", "nested", "coarsened"}, assertion.operands.front());
  return reasons_of(assertion, chosen_decisions(assertion, log).locks);
}

Items traps(const Assertion& assertion, const RunLog& log) {
  if (!assertion.operands.empty()) require_one_of(trap_reasons(), assertion.operands.front());
  return reasons_of(assertion, chosen_decisions(assertion, log).traps);
}

Items listing_lines(const Assertion& assertion, const RunLog& log) {
  const std::string listing = assertion.subject == "graph"
                                  ? chosen_graph(assertion, log).text
                                  : log.read_listing(chosen_compilation(assertion, log), assertion.subject);
  if (listing.empty()) fail("the event log has no such listing");
  Items items;
  for (const std::string_view line : split(listing, '\n')) {
    if (contains_text(line, assertion.operands.front())) items.push_back({true, std::string(line)});
  }
  return items;
}

constexpr Subject kSubjects[] = {
    {"tier", 1, 1, tiers},
    {"deoptimized", 0, 1, deoptimizations},
    {"rematerialized", 0, 1, rebuilt_objects},
    {"relocked", 0, 1, rebuilt_objects},
    {"inlined", 1, 2, calls},
    {"called", 1, 2, calls},
    {"allocations", 0, 0, nodes, true},
    {"nodes", 1, 1, nodes, true},
    {"frequency", 1, 1, nodes, true},
    {"escape", 2, 2, escapes},
    {"unlocked", 0, 1, locks},
    {"traps", 0, 1, traps},
    {"graph", 1, 1, listing_lines, true},
    {"lir", 1, 1, listing_lines},
    {"assembly", 1, 1, listing_lines},
};

}  // namespace

const Subject& find_subject(const std::string& name) {
  Words names;
  for (const Subject& subject : kSubjects) names.emplace_back(subject.name);
  require_one_of(names, name);
  return *std::ranges::find(kSubjects, name, &Subject::name);
}

}  // namespace minispot::jtreg
