// The numbers that flags take. Each function throws OptionError for a bad one.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/flags.h"

namespace minispot {

// Neither is ever negative.
int64_t parse_flag_integer(std::string_view name, std::string_view text);
double parse_flag_real(std::string_view name, std::string_view text);

// Some flags of HotSpot's that change nothing here have a range too, so that a typing error does not go unseen.
bool has_range(std::string_view name);
void check_range(std::string_view name, int64_t value);

// What no flag's value shows alone.
void check_flags_agree(const Flags& values);

}  // namespace minispot
