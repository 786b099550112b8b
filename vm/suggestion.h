// Guesses what a mistyped name was meant to be.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace minispot {

// "; did you mean 'X'?" for the candidate nearest to a mistyped name, or nothing if none is near.
std::string suggestion(std::string_view typed, std::span<const std::string_view> candidates);

}  // namespace minispot
