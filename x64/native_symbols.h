// Names for addresses in the VM's own C++ and in native libraries.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace minispot {

// Of a function of the VM, from its symbol table and without the parameters; empty if the library was stripped.
std::string vm_function_name(const void* function);

// One text for each address: the function and its source line if binutils' addr2line is installed, and otherwise the
// file and the offset to give it later.
std::vector<std::string> describe_native_code(std::span<void* const> addresses);

}  // namespace minispot
