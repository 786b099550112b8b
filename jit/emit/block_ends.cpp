#include "jit/emit/block_ends.h"

#include <numeric>

#include "base/check.h"
#include "jit/emit/instructions.h"

namespace minispot::lir {
namespace {

constexpr size_t kMostTestedCases = 3;
constexpr double kTestedShare = 0.2;  // of the keys that the tests before it have left

void emit_epilogue(Emitter& masm) {
  if (masm.frame.uses_wide_vectors) masm.vzeroupper();
  if (masm.frame.has_frame) masm.leave();
}

void emit_edge_moves(Emitter& masm, const Block& block) {
  for (const Move& move : masm.allocation.step(block.last).moves) masm.copies.push_back(masm.copy_for(move));
  emit_all_at_once(masm, masm.copies);
}

// Whether the moves at the end of `edge` write a register that the branch in hand still needs.
bool overwrites_test(const Emitter& masm, const Block& edge) {
  RegisterSet tested = registers_of(masm.step().operands) | registers_of(masm.step().kept);
  return std::ranges::any_of(masm.allocation.step(edge.last).moves,
                             [&](const Move& move) { return move.from != move.to && (tested & set_of(move.to)) != 0; });
}

}  // namespace

void BlockEnds::emit(const Instruction& last, const Block* next) {
  switch (last.op) {
    case Op::Jump: emit_edge_moves(masm_, *last.block); [[fallthrough]];
    case Op::Catch: return go_to(last.block->successors.front(), next);
    case Op::Branch: return emit_branch(last, next);
    case Op::TableSwitch: return emit_table_switch(last);
    case Op::Return:
      for (Value result : last.inputs) {
        masm_.load(lives_in_xmm(result->type) ? Xbyak::Reg(xmm0) : Xbyak::Reg(kResult), result);
      }
      emit_epilogue(masm_);
      return masm_.within_one_window([&] { masm_.ret(); });
    case Op::Throw:
      masm_.load(kException, last.input(0));
      if (!masm_.frame.has_frame) masm_.enter_frame(masm_.frame.size);
      return masm_.record_site(masm_.call_to(Stub::Throw));
    case Op::Unwind:
      masm_.load(kException, last.input(0));
      emit_epilogue(masm_);
      return masm_.jump_to(Stub::Throw);
    case Op::Leave: return emit_exit(masm_, last);
    case Op::Unreachable: return masm_.ud2();
    default: UNREACHABLE();
  }
}

void BlockEnds::emit_branch(const Instruction& branch, const Block* next) {
  const Block* if_true = branch.block->successors[0];
  const Block* if_false = branch.block->successors[1];
  auto is_next = [&](const Block* block) { return layout_.target_for(block) == next; };
  bool jumps_if_true = is_next(if_false) || (!is_next(if_true) && if_true->frequency >= if_false->frequency);
  Label& target = label_of(jumps_if_true ? if_true : if_false);

  const Block* hoisted = layout_.are_moves_hoisted(if_true) ? if_true : if_false;
  bool has_moves = layout_.are_moves_hoisted(hoisted);
  if (has_moves && overwrites_test(masm_, *hoisted)) {
    Cc condition = emit_test(masm_, branch.input(0));
    masm_.flags_are_live = true;
    emit_edge_moves(masm_, *hoisted);
    masm_.flags_are_live = false;
    masm_.within_one_window([&] { masm_.jump(target, jumps_if_true ? condition : minispot::negate(condition)); });
  } else {
    // The moves go first, so that the test stays next to the jump and fuses with it.
    if (has_moves) emit_edge_moves(masm_, *hoisted);
    masm_.within_one_window([&] { jump_if_holds(masm_, branch.input(0), jumps_if_true, target); });
  }
  go_to(jumps_if_true ? if_false : if_true, next);
}

// A processor predicts a conditional jump better than an indirect one, and takes it sooner.
void BlockEnds::test_commonest_cases(const Instruction& choice) {
  const SwitchCases cases = *choice.pointer<SwitchCases>();
  const auto target_of = [&](uint32_t key) { return choice.block->successors[cases[key]]; };
  std::vector<uint32_t> keys(cases.size());
  std::iota(keys.begin(), keys.end(), 0);
  std::ranges::stable_sort(keys, std::greater(), [&](uint32_t key) { return target_of(key)->frequency; });
  keys.resize(std::min(keys.size(), kMostTestedCases));
  double left = choice.block->frequency;
  for (uint32_t key : keys) {
    // With no profile, each case counts as the whole.
    const double share = target_of(key)->frequency / left;
    if (!(share >= kTestedShare && share < 1) || std::ranges::count(cases, cases[key]) > 1) return;
    left -= target_of(key)->frequency;
    masm_.within_one_window([&] {
      masm_.cmp(masm_.gpr64(choice.input(0)).cvt32(), key);
      masm_.jump(label_of(target_of(key)), Cc::Equal);
    });
  }
}

// `jmp [table + index * 8]`, which xbyak cannot encode with a label.
void BlockEnds::emit_table_switch(const Instruction& choice) {
  test_commonest_cases(choice);
  Label*& table = switch_tables_[&choice];
  if (table == nullptr) table = &masm_.new_label();
  masm_.jmp(qword[masm_.gpr64(choice.input(0)) * kWordSize]);
  masm_.setSize(masm_.getSize() - sizeof(uint32_t));
  masm_.emit_address(*table);
}

void BlockEnds::emit_switch_tables() {
  for (const CodeLayout::Part& part : layout_.parts()) {
    const Instruction& choice = *part.block->last;
    if (part.is_copy || !choice.is(Op::TableSwitch)) continue;
    masm_.align_code(kWordSize);
    masm_.L(*switch_tables_[&choice]);
    for (uint32_t edge : *choice.pointer<SwitchCases>()) {
      masm_.emit_address(label_of(part.block->successors[edge]));
      masm_.dd(0);  // the upper half: all code lies below 4 GiB
    }
  }
}

void BlockEnds::go_to(const Block* block, const Block* next) {
  if (layout_.target_for(block) != next) masm_.within_one_window([&] { masm_.jump(label_of(block)); });
}

}  // namespace minispot::lir
