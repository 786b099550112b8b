#include "jtreg-lite/support/text.h"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <charconv>
#include <cmath>

#include "jtreg-lite/support/error.h"

namespace minispot::jtreg {

bool contains_text(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

std::string_view trim(std::string_view text) {
  constexpr std::string_view kWhiteSpace = " \t\r\n\f\v";
  const size_t start = text.find_first_not_of(kWhiteSpace);
  if (start == std::string_view::npos) return {};
  return text.substr(start, text.find_last_not_of(kWhiteSpace) + 1 - start);
}

std::string_view take_prefix(std::string_view& text, size_t length) {
  const std::string_view taken = text.substr(0, length);
  text.remove_prefix(taken.size());
  return taken;
}

std::string replace_all(std::string_view text, std::string_view old_text, std::string_view new_text) {
  return boost::replace_all_copy(std::string(text), old_text, new_text);
}

std::optional<double> parse_number(std::string_view text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end() || !std::isfinite(number)) return std::nullopt;
  return number;
}

std::string prefix_lines(std::string_view text, std::string_view prefix, size_t most) {
  if (text.empty()) return "";
  if (text.ends_with('\n')) text.remove_suffix(1);
  const std::vector<std::string_view> lines = split(text, '\n');
  std::string result;
  for (size_t i = 0; i < std::min(most, lines.size()); i++) result += fmt::format("{}{}\n", prefix, lines[i]);
  if (lines.size() > most) result += fmt::format("{}({} more)\n", prefix, counted(lines.size() - most, "line"));
  return result;
}

Words concat(std::initializer_list<Words> lists) {
  Words all;
  for (const Words& list : lists) all.insert(all.end(), list.begin(), list.end());
  return all;
}

bool contains(const Words& words, std::string_view word) { return std::ranges::find(words, word) != words.end(); }

void add_unique(Words& words, const std::string& word) {
  if (!contains(words, word)) words.push_back(word);
}

Words split_words(std::string_view text, char quote) {
  if (std::optional<Words> words = split_outside_quotes(text, {&quote, 1})) return *std::move(words);
  fail("a quote is not closed in: {}", trim(text));
}

std::string shell_command(const Words& words) {
  constexpr std::string_view kPlain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+,-./:=@_";
  Words quoted;
  for (const std::string& word : words) {
    const bool is_plain = !word.empty() && word.find_first_not_of(kPlain) == std::string::npos;
    quoted.push_back(is_plain ? word : "'" + replace_all(word, "'", "'\\''") + "'");
  }
  return join(quoted, " ");
}

}  // namespace minispot::jtreg
