// Expands the symbol `program` from the top down, choosing each rule by weight. A rule may add rules that last until
// the closing brace, which is how a declared variable becomes usable:
//
//     int %1 = $int; `var_int %1`      writes      int v7 = 3;      and from there on, $var_int may be v7
//
// It ends because a rule that nests loses weight with depth, down to none. Loops multiply `repeats_`, which bounds the
// time that a program runs.
#include "jtreg-lite/fuzz/generator.h"

#include <algorithm>
#include <deque>
#include <random>

#include "jtreg-lite/support/error.h"
#include "jtreg-lite/support/resources.h"

namespace minispot::jtreg {
namespace {

using enum Piece::Kind;

// How often one statement may run in one call of a test method.
constexpr int kMostRepeats = 400;
// After this many statements, no more are nested.
constexpr int kStatementBudget = 40;
// The weight of a rule that a program adds, against those of the grammar.
constexpr int kAddedWeight = 3;
// By depth, the percentage of its weight that a rule keeps if it goes deeper.
constexpr int kExpressionShares[] = {100, 45, 15, 4, 0};
constexpr int kStatementShares[] = {100, 60, 30, 10, 0};

struct Depth {
  int statements = 0;
  int expressions = 0;
};

int share_at(std::span<const int> shares, int depth) { return shares[std::min<size_t>(depth, shares.size() - 1)]; }

class Generator {
 public:
  Generator(const Grammar& grammar, uint64_t number) : grammar_(grammar), random_(number) {
    // Swarm testing (Groce and others, 2012): a few features at full strength find more than all of them thinly.
    constexpr int kStrengths[] = {0, 1, 1, 4};
    for (const std::string& feature : grammar.features) strengths_[feature] = kStrengths[below(std::size(kStrengths))];
    strengths_[std::string(Rule::kAlways)] = 1;
  }

  Code expand(const std::string& symbol, Depth depth) {
    if (symbol == "block") return block(depth);
    if (symbol == "statement") statements_++;
    const Rule& rule = choose(symbol, depth);
    if (rule.nests_statements) depth.statements++;
    const bool is_statement = symbol == "statement" || symbol == "declaration";
    depth.expressions = is_statement ? 0 : depth.expressions + static_cast<int>(is_expression(symbol));
    return apply(symbol, rule, depth);
  }

 private:
  struct Added {
    std::string symbol;
    Rule rule;
  };

  struct Scope {
    size_t added;
    int repeats;
  };

  uint64_t below(uint64_t bound) { return random_() % bound; }

  // Those are the symbols that can hold themselves.
  static bool is_expression(const std::string& symbol) {
    static const Words kTypes = {"int", "long", "float", "double", "boolean", "Cell", "Shape", "Tree", "Lanes", "Mask"};
    return contains(kTypes, symbol) || symbol.starts_with("lanes_");
  }

  bool has_rule(const std::string& symbol) const {
    return grammar_.rules.contains(symbol) || std::ranges::count(added_, symbol, &Added::symbol) > 0;
  }

  int weight_of(const std::string& symbol, const Rule& rule, Depth depth) const {
    constexpr int kWhole = 100;
    int share = kWhole;
    if (symbol == "statement" && rule.nests_statements) {
      share = statements_ < kStatementBudget ? share_at(kStatementShares, depth.statements) : 0;
    } else if (symbol != "statement" && symbol != "declaration" && rule.feature != Rule::kAlways) {
      share = share_at(kExpressionShares, depth.expressions);
    }
    const int weight = rule.weight * strengths_.at(rule.feature) * share;
    if (weight == 0 || (rule.repeats > 1 && repeats_ * rule.repeats > kMostRepeats)) return 0;
    // A program's own symbols get their rules from its parts.
    const bool is_possible =
        symbol == "program" || std::ranges::all_of(rule.needs, [&](auto& need) { return has_rule(need); });
    return is_possible ? weight : 0;
  }

  // In one pass: each rule replaces the choice so far with the chance of its share in the weight so far.
  const Rule& choose(const std::string& symbol, Depth depth) {
    const Rule* chosen = nullptr;
    uint64_t total = 0;
    auto consider = [&](const Rule& rule) {
      const int weight = weight_of(symbol, rule, depth);
      total += weight;
      if (weight > 0 && below(total) < static_cast<uint64_t>(weight)) chosen = &rule;
    };
    if (grammar_.rules.contains(symbol)) std::ranges::for_each(grammar_.rules.at(symbol), consider);
    for (const Added& added : added_) {
      if (added.symbol == symbol) consider(added.rule);
    }
    if (chosen == nullptr) fail("grammar: no rule for {} fits", symbol);
    return *chosen;
  }

  Code apply(const std::string& symbol, const Rule& rule, Depth depth) {
    const int repeats_before = repeats_;
    std::map<char, std::string> names;
    Code code{.symbol = symbol};
    for (const Piece& piece : rule.pieces) {
      switch (piece.kind) {
        case Text: code.parts.push_back({.text = follow_braces(with_names(piece.text, names))}); break;
        case Symbol: code.parts.push_back(expand(piece.symbol, depth)); break;
        case Pick: code.parts.push_back({.text = pick(split_words(piece.text))}); break;
        case AddRule:
          added_.push_back({piece.symbol, Rule(with_names(piece.text, names), kAddedWeight, Rule::kAlways)});
          break;
        case Repeat: repeats_ *= piece.times; break;
      }
    }
    if (is_expression(symbol)) repeats_ = repeats_before;
    return code;
  }

  std::string pick(const Words& words) { return words[below(words.size())]; }

  // Replaces %1 to %9 by names, which are new each time that a rule is applied.
  std::string with_names(const std::string& text, std::map<char, std::string>& names) {
    std::string result;
    for (size_t i = 0; i < text.size(); i++) {
      if (text[i] != '%' || std::isdigit(text[i + 1]) == 0) {
        result += text[i];
        continue;
      }
      std::string& name = names[text[++i]];
      if (name.empty()) name = fmt::format("v{}", ++names_);
      result += name;
    }
    return result;
  }

  // Opens and closes the scopes of added rules, and returns the text unchanged.
  std::string follow_braces(std::string text) {
    for (const char letter : text) {
      if (letter == '{') scopes_.push_back({added_.size(), repeats_});
      if (letter != '}') continue;
      while (added_.size() > scopes_.back().added) added_.pop_back();
      repeats_ = scopes_.back().repeats;
      scopes_.pop_back();
    }
    return text;
  }

  // The shrinker may treat a block as a statement.
  Code block(Depth depth) {
    constexpr int kUnobservedOneIn = 5;
    Code code{.symbol = "statement"};
    for (uint64_t count = 1 + below(depth.statements <= 1 ? 4 : 2); count > 0; count--) {
      code.parts.push_back(expand("statement", depth));
    }
    for (size_t i = scopes_.back().added; i < added_.size(); i++) {
      if (added_[i].symbol != "observe") continue;
      added_[i].symbol = "observed";
      if (below(kUnobservedOneIn) != 0) code.parts.push_back(apply("statement", added_[i].rule, depth));
    }
    return code;
  }

  const Grammar& grammar_;
  std::mt19937_64 random_;
  std::map<std::string, int> strengths_;
  std::deque<Added> added_;  // A deque, since a rule is in use while others are added.
  std::vector<Scope> scopes_;
  int repeats_ = 1;
  int statements_ = 0;
  int names_ = 0;
};

// Each member of the harness becomes a part that the shrinker can remove.
Code harness_members(int release) {
  std::string java;
  for (const std::string_view line : lines_for_release(kFuzzHarness, release)) java.append(line).append(" ");
  constexpr std::string_view kMemberIndent = "    ";
  const std::string text = lay_out(java);
  Code members;
  for (std::string_view line : split(text, '\n')) {
    if (!line.starts_with(kMemberIndent)) continue;
    line.remove_prefix(kMemberIndent.size());
    if (!line.starts_with(' ') && !line.starts_with('}')) members.parts.push_back({.symbol = "statement"});
    members.parts.back().text += line;
  }
  return members;
}

}  // namespace

FuzzProgram generate_program(const Grammar& grammar, uint64_t number) {
  return {number, Generator(grammar, number).expand("program", {})};
}

Code assemble(const std::string& name, std::span<const FuzzProgram> programs, int release) {
  Code file{.text = fmt::format("public class {} {{", name), .parts = {harness_members(release)}};
  std::string main = "public static void main(String[] args) {";
  for (const FuzzProgram& program : programs) {
    file.parts.push_back({.text = fmt::format("static class P{} extends Program {{", program.number),
                          .parts = {program.code, {.text = "}"}}});
    const std::string run = fmt::format("new P{0}().opaqueRun({0}L)", program.number);
    main += release < kVirtualThreadsRelease ? run + ";" : fmt::format("inVirtualThread(() -> {});", run);
  }
  file.parts.push_back({.text = main + "} }"});
  return file;
}

}  // namespace minispot::jtreg
