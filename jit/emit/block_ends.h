// The last instructions of blocks (jumps, branches, switches and ways out), and the labels that they go to.
#pragma once

#include <unordered_map>

#include "jit/emit/code_layout.h"
#include "jit/emit/emitter.h"

namespace minispot::lir {

class BlockEnds {
 public:
  BlockEnds(Emitter& masm, const CodeLayout& layout)
      : masm_(masm), layout_(layout), labels_(masm.allocation.graph.block_count) {}

  Label& label_of(const Block* block) { return labels_[layout_.target_for(block)->id]; }
  // `last` is in hand, and the code of `next` follows it, if any does.
  void emit(const Instruction& last, const Block* next);
  // After all instructions.
  void emit_switch_tables();

 private:
  void emit_branch(const Instruction& branch, const Block* next);
  void test_commonest_cases(const Instruction& choice);
  void emit_table_switch(const Instruction& choice);
  void go_to(const Block* block, const Block* next);

  Emitter& masm_;
  const CodeLayout& layout_;
  std::vector<Label> labels_;  // by block id
  std::unordered_map<const Instruction*, Label*> switch_tables_;
};

}  // namespace minispot::lir
