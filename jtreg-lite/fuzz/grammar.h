// The rules of grammar.txt, which describes its own format.
#pragma once

#include <map>

#include "jtreg-lite/support/text.h"

namespace minispot::jtreg {

// One piece of a rule's text.
struct Piece {
  enum class Kind : uint8_t { Text, Symbol, Pick, AddRule, Repeat };

  Kind kind = Kind::Text;
  std::string text{};    // For Pick, the words; for AddRule, the new rule's text.
  std::string symbol{};  // For Symbol and AddRule.
  int times = 1;         // For Repeat.
};

struct Rule {
  static constexpr std::string_view kAlways = "always";

  Rule(std::string_view text, int rule_weight, std::string_view rule_feature);

  std::vector<Piece> pieces;
  int weight;
  std::string feature;
  Words needs;      // The symbols that it uses without giving them a rule itself.
  int repeats = 1;  // The product of its `repeat`s.
  bool nests_statements = false;
};

// The first release whose programs run in virtual threads, and match patterns.
constexpr int kVirtualThreadsRelease = 21;

// The lines of the grammar or the harness for a JDK, without comments. They end at a `// Since JDK N` that is later.
std::vector<std::string_view> lines_for_release(std::string_view text, int release);

struct Grammar {
  Grammar(std::string_view text, int release);

  std::map<std::string, std::vector<Rule>> rules;
  Words features;
};

}  // namespace minispot::jtreg
