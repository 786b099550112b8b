// Takes text apart, and puts messages together.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"

namespace minispot::jtreg {

bool contains_text(std::string_view text, std::string_view part);
std::string_view trim(std::string_view text);
// Removes the first `length` bytes of `text`, or all if it has fewer, and returns them.
std::string_view take_prefix(std::string_view& text, size_t length);
std::string replace_all(std::string_view text, std::string_view old_text, std::string_view new_text);
// Nothing unless all of `text` is a finite number.
std::optional<double> parse_number(std::string_view text);

// Each line of `text`, up to `most` of them, after `prefix`.
std::string prefix_lines(std::string_view text, std::string_view prefix, size_t most = SIZE_MAX);

// Such as a command, or its flags.
using Words = std::vector<std::string>;

Words concat(std::initializer_list<Words> lists);
bool contains(const Words& words, std::string_view word);
void add_unique(Words& words, const std::string& word);

// Splits at white space, but not inside quotes, which it removes.
Words split_words(std::string_view text, char quote = '"');

// A command that a shell splits into these words again.
std::string shell_command(const Words& words);

}  // namespace minispot::jtreg
