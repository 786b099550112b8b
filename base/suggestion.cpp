#include "base/suggestion.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <vector>

namespace minispot {
namespace {

constexpr size_t kLongestName = 100;
constexpr size_t kLettersPerTypo = 3;

// Levenshtein's, ignoring case.
size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (unsigned char letter : from) {
    size_t diagonal = row[0]++;
    for (size_t i = 0; i < to.size(); i++) {
      const size_t replace = diagonal + (std::tolower(letter) == std::tolower(to[i]) ? 0 : 1);
      diagonal = row[i + 1];
      row[i + 1] = std::min({replace, row[i] + 1, row[i + 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string_view nearest_name(std::string_view typed, std::span<const std::string_view> candidates) {
  if (typed.size() > kLongestName) return "";
  auto distance = [&](std::string_view candidate) { return edit_distance(typed, candidate); };
  auto nearest = std::ranges::min_element(candidates, {}, distance);
  const size_t most_typos = (typed.size() + 1) / kLettersPerTypo;
  return nearest == candidates.end() || distance(*nearest) > most_typos ? "" : *nearest;
}

std::string suggestion(std::string_view typed, std::span<const std::string_view> candidates) {
  const std::string_view nearest = nearest_name(typed, candidates);
  return nearest.empty() ? "" : fmt::format("; did you mean '{}'?", nearest);
}

}  // namespace minispot
