// The last instructions of blocks: jumps, branches, table switches, and the ways out of the method.
#include "base/check.h"
#include "jit/emit/emitter.h"

namespace minispot::lir {

void Emitter::emit_block_end(const Instruction& last) {
  switch (last.op) {
    case Op::Jump: emit_edge_moves(*last.block); [[fallthrough]];
    case Op::Catch: return go_to(last.block->successors.front());
    case Op::Branch: return emit_branch(last);
    case Op::TableSwitch: return emit_table_switch(last);
    case Op::Return:
      for (Value result : last.inputs) {
        load(lives_in_xmm(result->type) ? Xbyak::Reg(xmm0) : Xbyak::Reg(kResult), result);
      }
      emit_epilogue();
      return within_one_window([&] { ret(); });
    case Op::Throw:
      load(kException, last.input(0));
      if (!frame_.has_frame) enter_frame(frame_.size);
      return record_site(call_to(Stub::Throw));
    case Op::Unwind:
      load(kException, last.input(0));
      emit_epilogue();
      return jump_to(Stub::Throw);
    case Op::Leave: return emit_exit(last);
    case Op::Unreachable: return ud2();
    default: UNREACHABLE();
  }
}

// Whether the moves at the end of `edge` write a register that the branch in hand still needs.
bool Emitter::overwrites_test(const Block& edge) const {
  RegisterSet tested = registers_of(step().operands) | registers_of(step().kept);
  return std::ranges::any_of(allocation_.step(edge.last).moves,
                             [&](const Move& move) { return move.from != move.to && (tested & set_of(move.to)) != 0; });
}

void Emitter::emit_branch(const Instruction& branch) {
  const Block* if_true = branch.block->successors[0];
  const Block* if_false = branch.block->successors[1];
  auto is_next = [&](const Block* block) { return layout_.target_for(block) == next_block_; };
  bool jumps_if_true = is_next(if_false) || (!is_next(if_true) && if_true->frequency >= if_false->frequency);
  Label& target = label_of(jumps_if_true ? if_true : if_false);

  const Block* hoisted = layout_.are_moves_hoisted(if_true) ? if_true : if_false;
  bool has_moves = layout_.are_moves_hoisted(hoisted);
  if (has_moves && overwrites_test(*hoisted)) {
    Cc condition = emit_test(branch.input(0));
    flags_are_live_ = true;
    emit_edge_moves(*hoisted);
    flags_are_live_ = false;
    within_one_window([&] { jump(target, jumps_if_true ? condition : minispot::negate(condition)); });
  } else {
    // The moves go first, so that the test stays next to the jump and fuses with it.
    if (has_moves) emit_edge_moves(*hoisted);
    within_one_window([&] { jump_if_holds(branch.input(0), jumps_if_true, target); });
  }
  go_to(jumps_if_true ? if_false : if_true);
}

// `jmp [table + index * 8]`, which xbyak cannot encode with a label.
void Emitter::emit_table_switch(const Instruction& choice) {
  Label*& table = switch_tables_[&choice];
  if (table == nullptr) table = &new_label();
  jmp(qword[gpr64(choice.input(0)) * kWordSize]);
  setSize(getSize() - sizeof(uint32_t));
  emit_address(*table);
}

void Emitter::emit_switch_tables() {
  for (const CodeLayout::Part& part : layout_.parts()) {
    const Instruction& choice = *part.block->last;
    if (part.is_copy || !choice.is(Op::TableSwitch)) continue;
    align_code(kWordSize);
    L(*switch_tables_[&choice]);
    for (uint32_t edge : *choice.pointer<SwitchCases>()) {
      emit_address(label_of(part.block->successors[edge]));
      dd(0);  // the upper half: all code lies below 4 GiB
    }
  }
}

void Emitter::go_to(const Block* block) {
  if (layout_.target_for(block) != next_block_) within_one_window([&] { jump(label_of(block)); });
}

}  // namespace minispot::lir
