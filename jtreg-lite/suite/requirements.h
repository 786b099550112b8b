// The expressions of @requires.
#pragma once

#include "jtreg-lite/support/text.h"

namespace minispot::jtreg {

// Whether `expression` holds on this machine, for a VM with these flags. Throws Skip if it names an unknown property.
bool is_met(const std::string& expression, const Words& vm_flags);

}  // namespace minispot::jtreg
