// What the user sees. Any thread may print.
#pragma once

#include <string_view>

namespace minispot::jtreg {

// Prints at once on standard output, in one piece, above the progress line.
void say(std::string_view text);
// Replaces the progress line, which only a terminal has.
void show_progress(std::string_view line);

}  // namespace minispot::jtreg
