#include "jtreg-lite/support/words.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

#include "jtreg-lite/support/error.h"

namespace minispot::jtreg {
namespace {

constexpr std::string_view kWhiteSpace = " \t\r\n\f";

std::string shell_word(const std::string& word) {
  constexpr std::string_view kPlain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+,-./:=@_";
  if (!word.empty() && word.find_first_not_of(kPlain) == std::string::npos) return word;
  return "'" + join(split(word, '\''), "'\\''") + "'";
}

}  // namespace

Words concat(std::initializer_list<Words> lists) {
  Words all;
  for (const Words& list : lists) all.insert(all.end(), list.begin(), list.end());
  return all;
}

bool contains(const Words& words, std::string_view word) { return std::ranges::find(words, word) != words.end(); }

bool contains_text(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

void add_unique(Words& words, const std::string& word) {
  if (!contains(words, word)) words.push_back(word);
}

std::string_view trim(std::string_view text) {
  const size_t start = text.find_first_not_of(kWhiteSpace);
  if (start == std::string_view::npos) return {};
  return text.substr(start, text.find_last_not_of(kWhiteSpace) + 1 - start);
}

std::optional<double> parse_number(std::string_view text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end() || !std::isfinite(number)) return std::nullopt;
  return number;
}

Words split_words(std::string_view text) {
  Words words;
  bool is_quoted = false;
  bool is_in_word = false;
  for (const char letter : text) {
    if (!is_quoted && kWhiteSpace.find(letter) != std::string_view::npos) {
      is_in_word = false;
      continue;
    }
    if (!std::exchange(is_in_word, true)) words.emplace_back();
    if (letter == '"') {
      is_quoted = !is_quoted;
    } else {
      words.back() += letter;
    }
  }
  if (is_quoted) fail("a quote is not closed in: {}", trim(text));
  return words;
}

std::string shell_command(const Words& words) {
  Words quoted;
  std::ranges::transform(words, std::back_inserter(quoted), shell_word);
  return join(quoted, " ");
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

std::string counted(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace minispot::jtreg
