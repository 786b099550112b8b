// The commands and file names that flags give for the VM to use later.
#pragma once

#include <string>
#include <string_view>

#include "base/flags.h"

namespace minispot {

// Puts the process's id for each %p, and a % for each %%.
std::string with_process_id(std::string_view text);

// Has the shell run each in turn, and says so first. An entry may hold several, with ; between them.
void run_user_commands(const StringList& commands);

// The descriptor on which the VM tells what it does for a flag.
int vm_output();

}  // namespace minispot
