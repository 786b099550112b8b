// The message of a NullPointerException that an instruction threw, in the words of JEP 358:
//
//     Cannot read field "next" because "this.nodes[i]" is null
#pragma once

#include <string>

namespace minispot {

struct MethodBody;

// Empty if the instruction at `bci` does not dereference anything, as when the program made the exception itself.
std::string null_pointer_message(const MethodBody& body, int bci);

}  // namespace minispot
