// An expression has properties, numbers (which may end in k, m or g), strings and parentheses, with these operators,
// the tightest first: `!`; `== != < <= > >= ~=`; `&`; `|`. Every value is kept as text.
#include "jtreg-lite/suite/requirements.h"

#include <regex.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <map>

#include "jtreg-lite/java/javac.h"
#include "jtreg-lite/support/error.h"
#include "jtreg-lite/support/files.h"

namespace minispot::jtreg {
namespace {

std::string text_of(bool truth) { return truth ? "true" : "false"; }

// The value that the flags give -XX:NAME, or "null".
std::string flag_value(const Words& flags, const std::string& name) {
  std::string value = "null";
  for (const std::string& flag : flags) {
    if (flag == "-XX:+" + name || flag == "-XX:-" + name) value = text_of(flag.starts_with("-XX:+"));
    if (flag.starts_with("-XX:" + name + "=")) value = flag.substr(flag.find('=') + 1);
  }
  return value;
}

std::string processor_features() {
  const std::string description = read_file("/proc/cpuinfo");
  const size_t start = description.find(':', description.find("\nflags")) + 1;
  return description.substr(start, description.find('\n', start) - start);
}

// "6.1"
std::string kernel_version() {
  utsname system{};
  uname(&system);
  const std::vector<std::string_view> parts = split(system.release, '.');
  return fmt::format("{}.{}", parts.at(0), std::atoi(std::string(parts.at(1)).c_str()));
}

// The properties that say whether a VM has some part of HotSpot, none of which minispot has.
bool names_absent_part(const std::string& property) {
  static const Words kPrefixes = {
      "vm.gc.",    "vm.cds",   "vm.aot",    "vm.rtm.",           "vm.jvmci",
      "vm.graal.", "vm.hasSA", "vm.hasJFR", "vm.flightRecorder", "vm.opt.final.EnableJVMCI"};
  return std::ranges::any_of(kPrefixes, [&](const std::string& prefix) { return property.starts_with(prefix); });
}

std::map<std::string, std::string> properties_for(const Words& flags) {
  const bool compiles = !contains(flags, "-Xint");
  const std::string top_tier = flag_value(flags, "TieredStopAtLevel");
  return {
      {"true", "true"},
      {"false", "false"},
      {"null", "null"},
      {"os.family", "linux"},
      {"os.name", "Linux"},
      {"os.arch", "amd64"},
      {"os.simpleArch", "x64"},
      {"os.version", kernel_version()},
      {"os.simpleVersion", kernel_version()},
      {"os.processors", std::to_string(sysconf(_SC_NPROCESSORS_ONLN))},
      {"os.maxMemory", std::to_string(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE))},
      {"sun.arch.data.model", "64"},
      {"jdk.version.major", std::to_string(chosen_jdk().release)},
      {"java.runtime.name", "OpenJDK Runtime Environment"},
      {"docker.support", "false"},
      {"vm.bits", "64"},
      {"vm.flavor", "server"},
      {"vm.debug", "false"},
      {"vm.simpleArch", "x64"},
      {"vm.jvmti", "true"},
      {"vm.musl", "false"},
      {"vm.emulatedClient", "false"},
      {"vm.opt.final.ClassUnloading", "true"},
      {"vm.opt.final.UseCompressedOops", "true"},
      {"vm.gc", "null"},
      {"vm.flagless", text_of(flags.empty())},
      {"vm.compMode", !compiles ? "Xint" : (contains(flags, "-Xcomp") ? "Xcomp" : "Xmixed")},
      {"vm.compiler1.enabled", text_of(compiles && flag_value(flags, "TieredCompilation") != "false")},
      {"vm.compiler2.enabled", text_of(compiles && (top_tier == "null" || top_tier == "4"))},
  };
}

bool matches_whole(const std::string& text, const std::string& pattern) {
  regex_t compiled;
  if (regcomp(&compiled, ("^(" + pattern + ")$").c_str(), REG_EXTENDED | REG_NOSUB) != 0) {
    fail<Skip>("@requires: the pattern {} is not supported", pattern);
  }
  const bool matches = regexec(&compiled, text.c_str(), 0, nullptr, 0) == 0;
  regfree(&compiled);
  return matches;
}

class Evaluator {
 public:
  Evaluator(const std::string& expression, const Words& flags)
      : expression_(expression), rest_(expression), flags_(flags) {}

  bool evaluate() {
    constexpr size_t kLongest = 4000;  // Bounds the recursion.
    if (expression_.size() > kLongest) fail("@requires is longer than {} characters", kLongest);
    const bool truth = as_truth(disjunction());
    if (!trim(rest_).empty()) complain("an operator");
    return truth;
  }

 private:
  [[noreturn]] void complain(std::string_view expected) const {
    fail("@requires {}: expected {} {}", expression_, expected,
         rest_.empty() ? "at the end" : fmt::format("before '{}'", rest_));
  }

  bool accept(std::string_view token) {
    rest_ = trim(rest_);
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  std::string take(size_t length) { return std::string(take_prefix(rest_, length)); }

  bool as_truth(const std::string& value) const {
    if (value != "true" && value != "false" && value != "null") complain("true or false");
    return value == "true";
  }

  double as_number(const std::string& value) const {
    const std::optional<double> number = parse_number(value == "null" ? "0" : value);
    if (!number) complain("a number");
    return *number;
  }

  std::string disjunction() {
    std::string value = conjunction();
    while (accept("||") || accept("|")) value = text_of(as_truth(conjunction()) || as_truth(value));
    return value;
  }

  std::string conjunction() {
    std::string value = comparison();
    while (accept("&&") || accept("&")) value = text_of(as_truth(comparison()) && as_truth(value));
    return value;
  }

  std::string comparison() {
    const std::string left = operand();
    if (accept("==")) return text_of(left == operand());
    if (accept("!=")) return text_of(left != operand());
    if (accept("~=")) return text_of(matches_whole(left, operand()));
    if (accept("<=")) return text_of(as_number(left) <= as_number(operand()));
    if (accept(">=")) return text_of(as_number(left) >= as_number(operand()));
    if (accept("<")) return text_of(as_number(left) < as_number(operand()));
    if (accept(">")) return text_of(as_number(left) > as_number(operand()));
    return left;
  }

  std::string operand() {
    if (accept("!")) return text_of(!as_truth(operand()));
    if (accept("(")) return closed_by(")", disjunction());
    if (accept("\"")) return closed_by("\"", take(rest_.find('"')));
    auto is_word_part = [](unsigned char letter) {
      return std::isalnum(letter) != 0 || letter == '.' || letter == '_';
    };
    const std::string word = take(std::ranges::find_if_not(rest_, is_word_part) - rest_.begin());
    if (word.empty()) complain("a value");
    return std::isdigit(word.front()) != 0 ? number(word) : property(word);
  }

  std::string closed_by(std::string_view token, std::string value) {
    if (!accept(token)) complain(token);
    return value;
  }

  std::string number(const std::string& word) const {
    constexpr int kBitsPerUnit = 10;
    const size_t unit = std::string_view("kmg").find(static_cast<char>(std::tolower(word.back())));
    if (unit == std::string_view::npos) return word;
    return fmt::format("{:.0f}", as_number(word.substr(0, word.size() - 1)) * (1 << (kBitsPerUnit * (unit + 1))));
  }

  std::string property(const std::string& name) const {
    constexpr std::string_view kFlagPrefix = "vm.opt.";
    if (name == "vm.cpu.features") return processor_features();
    if (names_absent_part(name)) return "false";
    if (name.starts_with(kFlagPrefix) && !name.starts_with("vm.opt.final.")) {
      return flag_value(flags_, name.substr(kFlagPrefix.size()));
    }
    const std::map<std::string, std::string> properties = properties_for(flags_);
    if (!properties.contains(name)) fail<Skip>("@requires: the property {} is not supported", name);
    return properties.at(name);
  }

  const std::string& expression_;
  std::string_view rest_;
  const Words& flags_;
};

}  // namespace

bool is_met(const std::string& expression, const Words& vm_flags) { return Evaluator(expression, vm_flags).evaluate(); }

}  // namespace minispot::jtreg
