// The table of the VM's options, and what each one sets.
#pragma once

#include "base/flags.h"
#include "vm/option_parser.h"
#include "vm/options.h"

namespace minispot {

// It changes nothing but the two structures that it is given. Bad input throws OptionError.
void read_vm_options(std::span<const std::string> arguments, bool ignore_unrecognized, VmOptions& options,
                     Flags& flags);
// For the help.
std::string describe_vm_options();

// The bytes that "-Xss" with this value asks for.
size_t parse_stack_size(const std::string& text);

}  // namespace minispot
