// Whether a method's bytes are a sequence of instructions at all. Every other reader of bytecode relies on that.
#pragma once

#include <optional>
#include <vector>

#include "classfile/bytecodes.h"
#include "classfile/class_file.h"

namespace minispot {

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
  // For an instruction that names a local.
  bool has_local(const BytecodeCursor& at) const {
    return at.local_index() + slots_of(local_type_of(at.op())) <= code_.max_locals;
  }
  // A branch to no instruction, or a switch out of order. Null if there is none.
  const char* jump_fault(const BytecodeCursor& at) const;

  bool is_sound() const;

 private:
  const CodeInfo& code_;
  std::vector<uint8_t> starts_;
  std::optional<int> broken_instruction_;
};

}  // namespace minispot
