// Whether a method's bytes are a sequence of instructions at all. Every other reader of bytecode relies on that.
#pragma once

#include <optional>
#include <vector>

#include "classfile/class_file.h"

namespace minispot {

struct CodeFault {
  int bci;
  std::string cause;
};

// The checks of JVMS 4.9.1 that need no constant pool.
class CodeStructure {
 public:
  explicit CodeStructure(const CodeInfo& code);

  // The first instruction that is unknown or runs past the end. The other questions assume that there is none.
  std::optional<int> broken_instruction() const { return broken_instruction_; }
  bool is_instruction(int bci) const { return 0 <= bci && bci < code_.length && starts_[bci] != 0; }
  bool is_range(int start, int end) const {
    return is_instruction(start) && (end == code_.length || is_instruction(end));
  }
  bool handlers_name_instructions() const;
  // A branch to no instruction, a local that does not exist, or a switch out of order.
  std::optional<CodeFault> find_operand_fault() const;

  bool is_sound() const { return !broken_instruction_ && handlers_name_instructions() && !find_operand_fault(); }

 private:
  const CodeInfo& code_;
  std::vector<uint8_t> starts_;
  std::optional<int> broken_instruction_;
};

}  // namespace minispot
