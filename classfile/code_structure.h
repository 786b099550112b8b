// Whether a method's bytes are a sequence of instructions at all. Every other reader of bytecode relies on that.
#pragma once

#include <optional>

#include "classfile/class_file.h"

namespace minispot {

struct CodeFault {
  int bci;
  std::string cause;
};

// Checks that each instruction is known and lies within the code, that branches and handlers name instructions, and
// that locals exist (part of JVMS 4.9.1).
std::optional<CodeFault> find_structure_fault(const CodeInfo& code);

}  // namespace minispot
