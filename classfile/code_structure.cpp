#include "classfile/code_structure.h"

#include <algorithm>

#include "base/sizes.h"
#include "classfile/bytecodes.h"

namespace minispot {
namespace {

bool names_local(Bytecode op) {
  return loads_local(op) || stores_local(op) || op == Bytecode::iinc || op == Bytecode::ret;
}

// Whether a switch's counts are there, and small enough that its length can be computed.
bool has_sane_case_count(ByteSpan code, int bci) {
  const bool is_dense = static_cast<Bytecode>(code[bci]) == Bytecode::tableswitch;
  const size_t counts = align_up(bci + 1, 4) + 4;
  if (counts + (is_dense ? 8 : 4) > code.size()) return false;
  const int64_t first = static_cast<int32_t>(read_u4(&code[counts]));
  if (!is_dense) return 0 <= first && first <= UINT16_MAX;
  const int64_t last = static_cast<int32_t>(read_u4(&code[counts + 4]));
  return first <= last && last - first <= UINT16_MAX;
}

bool is_whole_instruction(ByteSpan code, int bci) {
  if (code[bci] >= kBytecodeCount) return false;
  const BytecodeCursor at(code, bci);
  if (at.is_wide()) {
    bool has_opcode = bci + size_t{1} < code.size() && code[bci + 1] < kBytecodeCount;
    if (!has_opcode || !names_local(at.op()) || length_of(at.op()) == 1) return false;
  } else if (is_switch(at.op()) && !has_sane_case_count(code, bci)) {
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
