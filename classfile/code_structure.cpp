#include "classfile/code_structure.h"

#include <algorithm>

#include "classfile/bytecodes.h"

namespace minispot {
namespace {

bool names_local(Bytecode op) {
  return loads_local(op) || stores_local(op) || op == Bytecode::iinc || op == Bytecode::ret;
}

// Not iload_0 and the like, which have no operand.
bool may_be_widened(Bytecode op) { return names_local(op) && length_of(op) != 1; }

bool is_whole_instruction(ByteSpan code, int bci) {
  if (code[bci] >= kBytecodeCount) return false;
  const BytecodeCursor at(code, bci);
  if (at.is_wide()) {
    bool has_opcode = bci + size_t{1} < code.size() && code[bci + 1] < kBytecodeCount;
    if (!has_opcode || !may_be_widened(at.op())) return false;
  } else if (is_switch(at.op()) && !SwitchTable::has_sane_case_count(code, bci)) {
    return false;
  }
  return static_cast<size_t>(at.next_bci()) <= code.size();
}

bool has_increasing_keys(const SwitchTable& table) {
  for (int i = 1; i < table.case_count(); i++) {
    if (table.key(i - 1) >= table.key(i)) return false;
  }
  return true;
}

int last_local_of(const BytecodeCursor& at) {
  bool is_typed = loads_local(at.op()) || stores_local(at.op());
  return at.local_index() + (is_typed ? slots_of(local_type_of(at.op())) - 1 : 0);
}

}  // namespace

CodeStructure::CodeStructure(const CodeInfo& code) : code_(code), starts_(code.length) {
  for (BytecodeCursor at(code.bytecode()); !at.done(); at.advance()) {
    if (!is_whole_instruction(code.bytecode(), at.bci())) {
      broken_instruction_ = at.bci();
      return;
    }
    starts_[at.bci()] = 1;
  }
}

bool CodeStructure::handlers_name_instructions() const {
  return std::ranges::all_of(code_.handlers(), [&](const HandlerEntry& entry) {
    return is_range(entry.start, entry.end) && is_instruction(entry.handler);
  });
}

std::optional<CodeFault> CodeStructure::find_operand_fault() const {
  for (BytecodeCursor at(code_.bytecode()); !at.done(); at.advance()) {
    const Bytecode op = at.op();
    if (names_local(op) && last_local_of(at) >= code_.max_locals) {
      return CodeFault{at.bci(), "Illegal local variable number"};
    }
    if (op == Bytecode::lookupswitch && !has_increasing_keys(at.switch_table())) {
      return CodeFault{at.bci(), "Bad lookupswitch instruction"};
    }
    bool targets_exist = true;
    if (is_branch(op) || is_switch(op))
      at.for_each_target([&](int target) { targets_exist &= is_instruction(target); });
    if (!targets_exist) return CodeFault{at.bci(), "Illegal target of jump or branch"};
  }
  return std::nullopt;
}

}  // namespace minispot
