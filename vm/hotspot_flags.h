// HotSpot's flags that minispot has no counterpart for, and that command lines may keep. Those that only tune are
// ignored. The others would guard a process or show something, so a user who sets one is told that it has no effect.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace minispot {

// `setting` is what follows "-XX:", and holds `name`. False if it is no such flag. Throws OptionError.
bool accept_hotspot_flag(std::string_view name, std::string_view setting);
void warn_of_no_effect(std::string_view option);

// Some have a `*`, which stands for any text.
std::vector<std::string_view> hotspot_flag_names();
// In Markdown.
std::string describe_hotspot_flags();

}  // namespace minispot
