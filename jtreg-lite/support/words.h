// Text as lists of words and lines.
#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"

namespace minispot::jtreg {

using Words = std::vector<std::string>;

Words concat(std::initializer_list<Words> lists);
bool contains(const Words& words, std::string_view word);
bool contains_text(std::string_view text, std::string_view part);
void add_unique(Words& words, const std::string& word);
std::string_view trim(std::string_view text);
std::optional<double> parse_number(std::string_view text);

// Splits at white space, but not inside double quotes, which it removes.
Words split_words(std::string_view text);

// A command that a shell splits into these words again.
std::string shell_command(const Words& words);

// Each line of `text`, up to `most` of them, after `prefix`.
std::string prefix_lines(std::string_view text, std::string_view prefix, size_t most = SIZE_MAX);

// "1 test", "2 tests".
std::string counted(size_t count, std::string_view noun);

}  // namespace minispot::jtreg
