// Work on several threads, and what the user sees of it.
#pragma once

#include <functional>
#include <string_view>

namespace minispot::jtreg {

// Prints at once on standard output, in one piece, above the progress line.
void say(std::string_view text);
// Replaces the progress line, which only a terminal has.
void show_progress(std::string_view line);

// Calls work(0) to work(count - 1), on up to `jobs` threads. The first exception stops that, and is thrown here.
void in_parallel(size_t count, int jobs, const std::function<void(size_t)>& work);

}  // namespace minispot::jtreg
