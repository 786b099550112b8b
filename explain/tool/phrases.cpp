#include "explain/tool/phrases.h"

#include <fmt/core.h>

#include <chrono>

#include "base/sizes.h"
#include "classfile/descriptor.h"
#include "explain/wording.h"

namespace minispot::explain {
namespace {

const std::map<std::string_view, std::string_view> kBets = {
    {"null_check", "a reference is never null"},
    {"range_check", "an index is in range"},
    {"class_check", "an object has the class that the profile or a cast expects"},
    {"array_check", "an array accepts what is stored in it"},
    {"bimorphic", "the receiver has one of the few classes seen so far"},
    {"speculate_class_check", "an argument has the class that its caller has always passed"},
    {"div0_check", "a divisor is not zero"},
    {"unstable_if", "this side of a branch, never taken so far, is not needed"},
    {"unreached", "code that has never run is not reached"},
    {"unloaded", "code that names a class or a member not yet resolved is not reached"},
    {"uninitialized", "code that needs a class not yet initialized is not reached"},
    {"unhandled", "an exception handler that has never run is not needed"},
    {"intrinsic", "a library call has ordinary arguments"},
    {"predicate", "a check that was moved out of the loop holds"},
    {"range_predicate", "an index is in range in all iterations of the loop"},
    {"profile_predicate", "a check that was moved out of the loop holds"},
    {"loop_limit_check", "the loop's counter does not overflow"},
    {"long_loop", "the loop is short enough to need no safepoint"},
    {"jam", "trips of the loop can run side by side: none fails a check, or reads what another stores to"},
    {"invalidated", "the classes and call sites that the code relies on do not change"},
};

// By the start of a cause.
constexpr std::pair<std::string_view, std::string_view> kEscapeCures[] = {
    {"stored in", "an object that is kept needs the heap; keep its values instead, or use one object again"},
    {"passed to", "pass its values instead, or make it outside the hot loop"},
    {"merged with", "give each branch a variable of its own, or choose between the values before the `new`"},
    {"thrown", "return a result where the failure is common"},
    {"too big", "make it once, and use it again"},
    {"still in use", "carry its values from one trip to the next, and not the object"},
};

std::string fate_text(const Allocation& allocation) {
  if (allocation.is_removed()) return "removed, and its fields are kept as plain values";
  if (allocation.fate == "Sunk") return "allocated only on the paths where it escapes";
  if (allocation.fate == "OnStack") return "on the stack";
  return "kept on the heap";
}

std::string_view tier_purpose(int tier) {
  switch (tier) {
    case 2: return "C1, counting";
    case 3: return "C1, profiling";
    case kC2Tier: return "C2";
    default: return "C1";
  }
}

std::string size_cure(const Call& call, const RunLog& log, const std::string& flag) {
  return fmt::format("it has {} bytes and {} is {}; split it, or use -XX:{}={}", call.bytes, flag, log.flag(flag), flag,
                     call.bytes);
}

// `limit` is 0 if the log does not name it.
std::string growth_cure(int64_t limit, fmt::format_string<std::string> rule) {
  return fmt::format("the compilation had grown too large{}; split the caller, or move its cold parts out",
                     limit != 0 ? fmt::format(" ({})", fmt::format(rule, grouped(limit))) : "");
}

}  // namespace

std::string listed(const std::set<std::string>& names, size_t most) {
  const size_t shown = std::min(names.size(), most);
  const std::string text = join(std::vector(names.begin(), std::next(names.begin(), static_cast<int>(shown))), ", ");
  return shown == names.size() ? text : fmt::format("{} and {} more", text, names.size() - shown);
}

std::string without_addresses(std::string text) {
  constexpr std::string_view kMark = "+0x";
  constexpr size_t kDigits = 16;
  for (size_t at = text.find(kMark); at != std::string::npos; at = text.find(kMark, at + 1)) {
    const size_t end = std::min(text.find_first_not_of("0123456789abcdef", at + kMark.size()), text.size());
    if (end - at == kMark.size() + kDigits) text.erase(at, end - at);
  }
  return text;
}

double share_of(int64_t part, int64_t whole) {
  return whole > 0 ? static_cast<double>(part) / static_cast<double>(whole) : 0;
}

std::string percent_text(double share) { return fmt::format("{:.0f}%", 100 * share); }

std::string time_text(int64_t nanoseconds) {
  return grouped(std::chrono::round<std::chrono::milliseconds>(std::chrono::nanoseconds(nanoseconds)).count()) + " ms";
}

std::string size_text(int64_t bytes) {
  const bool is_large = bytes >= static_cast<int64_t>(kGiB);
  return fmt::format("{:.1f} {}", share_of(bytes, is_large ? kGiB : kMiB), is_large ? "GB" : "MB");
}

bool is_glue(std::string_view method) {
  return method.starts_with("java.lang.invoke.") || method.find("$$Lambda") != std::string_view::npos;
}

bool is_own_code(std::string_view method) { return !is_library_class(method) && !is_glue(method); }

std::string signature_text(const Method& method) {
  if (!is_valid_method_descriptor(method.descriptor)) return method.name;
  std::vector<std::string> parameters;
  for (const std::string_view parameter : Parameters(method.descriptor)) {
    const std::string type = source_type_name(parameter);
    parameters.push_back(type.substr(type.rfind('.') + 1));
  }
  return fmt::format("{}({})", without_addresses(method.name), join(parameters, ", "));
}

std::string place_text(const Place& place, const Method& context) {
  const std::string within =
      place.line >= 0 ? fmt::format("line {}", place.line) : fmt::format("bytecode {}", place.bci);
  return place.method == context.name ? within : fmt::format("{} {}", place.method, within);
}

std::string place_text(const Place& place, const CallerPlaces& callers, const Method& context) {
  std::vector<std::string> calls;
  for (const Place& caller : callers) {
    if (is_own_code(caller.method) || &caller == &callers.back()) calls.push_back(place_text(caller, context));
  }
  return place_text(place, context) + (calls.empty() ? "" : fmt::format(" (inlined at {})", join(calls, ", at ")));
}

std::string tier_text(const Compilation& compilation) {
  const std::string loop =
      compilation.is_osr() ? fmt::format(", for the loop at bytecode {}", compilation.osr_bci) : "";
  return fmt::format("tier {} ({}){}", compilation.tier, tier_purpose(compilation.tier), loop);
}

std::string allocation_text(const Allocation& allocation, const Method& context) {
  std::string text = fmt::format("{}: new {} ({}): {}", place_text(allocation.place, allocation.callers, context),
                                 allocation.class_name, allocation.state, fate_text(allocation));
  if (!allocation.cause.empty()) text += "; it is " + cause_text(allocation, context);
  if (allocation.copies > 1) text += fmt::format(" [{} copies]", allocation.copies);
  return without_addresses(text);
}

std::string cause_text(const Allocation& allocation, const Method& context) {
  if (!allocation.cause_place) return allocation.cause;
  return fmt::format("{} at {}", allocation.cause,
                     place_text(*allocation.cause_place, allocation.cause_callers, context));
}

std::string removals_text(const std::vector<Allocation>& allocations) {
  std::map<std::string, int64_t> by_fate;
  int64_t all = 0;
  for (const Allocation& each : allocations) {
    by_fate[each.fate] += each.copies;
    all += each.copies;
  }
  std::string text = fmt::format("{} of {} removed", grouped(by_fate["Eliminated"]), counted(all, "allocation"));
  if (by_fate["OnStack"] > 0) text += fmt::format(", {} on the stack", by_fate["OnStack"]);
  if (by_fate["Sunk"] > 0) text += fmt::format(", {} only on rare paths", by_fate["Sunk"]);
  return text;
}

std::string refusal_text(const Call& call) {
  std::vector<std::string> classes;
  int64_t named = 0;
  for (const auto& [name, count] : call.receivers) {
    classes.push_back(fmt::format("{} ({})", name, percent_text(count, call.calls)));
    named += count;
  }
  if (named < call.calls)
    classes.push_back(fmt::format("other classes ({})", percent_text(call.calls - named, call.calls)));
  return fmt::format("{} is not inlined: {}{}", call.callee, call.reason,
                     classes.size() > 1 ? ", on " + join(classes, ", ") : "");
}

std::string bet_text(const std::string& trap_reason) {
  const auto bet = kBets.find(trap_reason);
  return bet != kBets.end() ? fmt::format("{} ({})", bet->second, trap_reason) : trap_reason;
}

std::string cure_text(const Call& call, const RunLog& log) {
  const std::string& reason = call.reason;
  const std::string force = fmt::format("-XX:CompileCommand='inline,{}'", call.callee);
  if (reason == "too big") return "the call is not hot, " + size_cure(call, log, "MaxInlineSize");
  if (reason == "hot method too big") return size_cure(call, log, "FreqInlineSize");
  if (reason == "already compiled into a big method") {
    return fmt::format("its own code is over InlineSmallCode, {} bytes; raise that, or use {}",
                       log.flag("InlineSmallCode"), force);
  }
  if (reason == "inlining too deep") {
    return fmt::format("MaxInlineLevel is {}; raise that, or flatten the calls", log.flag("MaxInlineLevel"));
  }
  if (reason == "size > DesiredMethodLimit") {
    return growth_cure(log.flag("BytesToDoubleThreshold"),
                       "with every {} bytecodes inlined, a call must be worth twice as much");
  }
  if (reason == "NodeCountInliningCutoff") {
    return growth_cure(log.flag("MaxNodesForInlining"),
                       "inlining ends at {} nodes, or when the compiler has done too much work");
  }
  if (reason == "virtual call") return "the receiver has many classes here; give each common class a call of its own";
  if (reason == "recursive inlining is too deep") return "write the recursion as a loop";
  if (reason == "receiver not constant" || reason == "member_name not constant") {
    return "keep the method handle in a static final field";
  }
  if (reason == "disallowed by CompileCommand") return "drop the compile command that names it";
  if (reason == "not inlineable") return "drop -XX:-Inline";
  if (reason == "exception method" || reason == "call site not reached") {
    return "the call is rare; to insist, use " + force;
  }
  return "";
}

std::string cure_text(const Allocation& allocation) {
  for (const auto& [cause, cure] : kEscapeCures) {
    if (allocation.cause.starts_with(cause)) return std::string(cure);
  }
  return "";
}

}  // namespace minispot::explain
