// Sets and shows the -XX flags of base/flag_table.h by name.
#pragma once

#include <string>
#include <string_view>

#include "base/flags.h"

namespace minispot {

// `setting` is what follows "-XX:": "+Name", "-Name" or "Name=value". Returns false if there is no such flag, and
// throws OptionError for a bad value. HotSpot's flags that mean nothing here are accepted.
bool set_flag(Flags& target, std::string_view setting);

// The message for a setting that `set_flag` does not know.
std::string unknown_flag_message(std::string_view setting);

// A line for each flag, in the columns of HotSpot's PrintFlagsFinal.
std::string describe_flag_values(const Flags& values);
// The options that would give these values, on one line.
std::string describe_changed_flags(const Flags& values);
// The option that would give one flag its value; empty if there is no such flag.
std::string flag_as_option(const Flags& values, std::string_view name);
// A Markdown table of all flags, with their defaults and meanings.
std::string describe_flags();

}  // namespace minispot
