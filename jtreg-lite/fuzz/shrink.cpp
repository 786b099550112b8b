#include "jtreg-lite/fuzz/shrink.h"

#include <algorithm>
#include <set>
#include <utility>

namespace minispot::jtreg {
namespace {

void add_nearest(const Code& code, const std::string& symbol, std::vector<Code>& found) {
  for (const Code& part : code.parts) {
    if (part.symbol == symbol) {
      found.push_back(part);
    } else {
      add_nearest(part, symbol, found);
    }
  }
}

bool is_block(const Code& code) {
  return code.text.empty() &&
         std::ranges::all_of(code.parts, [](const Code& part) { return part.symbol == "statement"; });
}

class Shrinker {
 public:
  Shrinker(Code& whole, const Grammar& grammar, const std::function<bool(const Code&)>& still_fails)
      : whole_(whole), grammar_(grammar), still_fails_(still_fails) {}

  // Goes backwards, so that uses go before their declarations. Returns whether anything changed.
  bool sweep(Code& code, bool (*is_wanted)(const Code&)) {
    bool has_changed = false;
    while (is_wanted(code) && simplify(code)) has_changed = true;
    for (auto part = code.parts.rbegin(); part != code.parts.rend(); ++part) has_changed |= sweep(*part, is_wanted);
    return has_changed;
  }

 private:
  std::vector<Code> replacements_for(const Code& code) const {
    std::vector<Code> replacements;
    if (!grammar_.rules.contains(code.symbol)) return replacements;
    for (const Rule& rule : grammar_.rules.at(code.symbol)) {
      if (rule.weight == 0) {
        replacements.push_back({.symbol = code.symbol, .text = rule.pieces.empty() ? "" : rule.pieces.front().text});
      }
    }
    // A block loses its statements one by one anyway.
    if (!is_block(code)) add_nearest(code, code.symbol, replacements);
    return replacements;
  }

  bool simplify(Code& code) {
    const size_t length = text_of(code).size();
    for (Code& replacement : replacements_for(code)) {
      if (text_of(replacement).size() >= length) continue;
      std::swap(code, replacement);
      if (tried_.insert(std::hash<std::string>()(text_of(whole_))).second && still_fails_(whole_)) return true;
      std::swap(code, replacement);
    }
    return false;
  }

  Code& whole_;
  const Grammar& grammar_;
  const std::function<bool(const Code&)>& still_fails_;
  std::set<size_t> tried_;
};

bool is_statement(const Code& code) {
  return code.symbol == "statement" || code.symbol == "declaration" || code.symbol == "helper";
}

}  // namespace

void shrink(Code& code, Code& part, const Grammar& grammar, const std::function<bool(const Code&)>& still_fails) {
  Shrinker shrinker(code, grammar, still_fails);
  // Statements first: each that goes takes many expressions along.
  shrinker.sweep(part, is_statement);
  while (shrinker.sweep(part, [](const Code&) { return true; })) continue;
}

}  // namespace minispot::jtreg
