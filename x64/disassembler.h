// Machine code as text, by Zydis, which is loaded on first use. Without it, the bytes are shown in hexadecimal.
#pragma once

#include <span>
#include <string>

#include "runtime/code/code_cache.h"
#include "runtime/code/machine_code.h"

namespace minispot {

// One line for each instruction. Names the stubs, methods, classes and functions that the code refers to, and shows a
// compiled method's sites.
std::string disassemble(const CodeBlob& blob, std::span<const MachineCode::Comment> comments = {});

// The few instructions around `pc`, for a crash report.
std::string disassemble_around(const CodeBlob& blob, CodeAddress pc);

}  // namespace minispot
