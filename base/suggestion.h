// Guesses what a mistyped name was meant to be.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace minispot {

// The candidate nearest to a mistyped name. Empty if none is near.
std::string_view nearest_name(std::string_view typed, std::span<const std::string_view> candidates);
// "; did you mean 'X'?" for that one, or nothing.
std::string suggestion(std::string_view typed, std::span<const std::string_view> candidates);

}  // namespace minispot
