#include "classfile/code_structure.h"

#include <algorithm>

namespace minispot {
namespace {

bool names_local(Bytecode op) { return local_type_of(op) != BasicType::Void; }

// Not iload_0 and the like, which have no operand.
bool may_be_widened(Bytecode op) { return names_local(op) && length_of(op) != 1; }

// 0 for what is no instruction.
int checked_length(ByteSpan code, int bci) {
  if (code[bci] >= kBytecodeCount) return 0;
  if (const int fixed = length_of(Bytecode{code[bci]}); fixed != 0) return fixed;
  const BytecodeCursor at(code, bci);
  if (!at.is_wide()) return SwitchTable::has_sane_case_count(code, bci) ? at.length() : 0;
  const bool has_opcode = bci + size_t{1} < code.size() && code[bci + 1] < kBytecodeCount;
  return has_opcode && may_be_widened(at.op()) ? at.length() : 0;
}

bool has_increasing_keys(const SwitchTable& table) {
  for (int i = 1; i < table.case_count(); i++) {
    if (table.key(i - 1) >= table.key(i)) return false;
  }
  return true;
}

}  // namespace

CodeStructure::CodeStructure(const CodeInfo& code) : code_(code), starts_(code.length) {
  const ByteSpan bytes = code.bytecode();
  uint8_t* const starts = starts_.data();
  for (int bci = 0, next = 0; bci < std::ssize(bytes); bci = next) {
    next = bci + checked_length(bytes, bci);
    if (next == bci || next > std::ssize(bytes)) {
      broken_instruction_ = bci;
      return;
    }
    starts[bci] = 1;
  }
}

bool CodeStructure::handlers_name_instructions() const {
  return std::ranges::all_of(code_.handlers(), [&](const HandlerEntry& entry) {
    return is_range(entry.start, entry.end) && is_instruction(entry.handler);
  });
}

const char* CodeStructure::jump_fault(const BytecodeCursor& at) const {
  if (at.op() == Bytecode::lookupswitch && !has_increasing_keys(at.switch_table())) {
    return "Bad lookupswitch instruction";
  }
  bool targets_exist = true;
  at.for_each_target([&](int target) { targets_exist &= is_instruction(target); });
  return targets_exist ? nullptr : "Illegal target of jump or branch";
}

bool CodeStructure::is_sound() const {
  if (broken_instruction_ || !handlers_name_instructions()) return false;
  for (BytecodeCursor at(code_.bytecode()); !at.done(); at.advance()) {
    if ((names_local(at.op()) && !has_local(at)) || jump_fault(at) != nullptr) return false;
  }
  return true;
}

}  // namespace minispot
