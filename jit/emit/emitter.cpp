// Walks the blocks in their final order. A block with no code is jumped past, and the moves of a branch's likely edge
// go above the branch when the other edge does not mind, so that a loop ends in one conditional jump.
#include "jit/emit/emitter.h"

#include "base/check.h"
#include "base/compile_events.h"
#include "jit/emit/emit.h"
#include "runtime/classes/method.h"
#include "x64/dispatch.h"

namespace minispot::lir {
namespace {

constexpr int kOptimizingLevel = 4;
constexpr uint32_t kLoopAlignment = 32;
// A loop is aligned if its top runs this many times for each time that the padding does, or the method's entry.
constexpr double kAlignedLoopTrips = 4;

bool is_only_a_jump(const Block& block) { return block.first->is(Op::Jump); }

}  // namespace

std::optional<MachineCode> emit_code(const CompileRequest& request, const Allocation& allocation,
                                     const FramePlan& frame, DebugInfoWriter& debug_info) {
  try {
    JumpPlan jumps;
    bool shortens_jumps = request.level == kOptimizingLevel;
    if (shortens_jumps) Emitter(request, allocation, frame, nullptr, &jumps).emit_method();
    SiteRecorder sites(allocation, debug_info);
    Emitter emitter(request, allocation, frame, &sites, shortens_jumps ? &jumps : nullptr);
    emitter.emit_method();
    return emitter.finish();
  } catch (const Xbyak::Error& error) {
    if (error == Xbyak::ERR_CODE_IS_TOO_BIG) return std::nullopt;
    fatal("cannot encode an instruction of {}: {}", request.method->log_name(), error.what());
  }
}

Emitter::Emitter(const CompileRequest& request, const Allocation& allocation, const FramePlan& frame,
                 SiteRecorder* sites, JumpPlan* jumps)
    : request_(request),
      allocation_(allocation),
      frame_(frame),
      sites_(sites),
      jump_plan_(jumps),
      blocks_(allocation.graph.block_count),
      places_(allocation.graph.value_count, kInMemory) {}

void Emitter::emit_method() {
  for (const uint32_t* root : allocation_.graph.dependencies) object_constant_index(root);
  plan_blocks();
  emit_prologue();
  for (size_t i = 0; i < layout_.size(); i++) {
    next_block_ = i + 1 < layout_.size() ? layout_[i + 1] : nullptr;
    emit_block(*layout_[i]);
  }
  emit_slow_paths();
  for (auto [start, target] : trial_jumps_) jump_plan_->note_jump(start, offset_of(*target));
  if (sites_ != nullptr) record_all_sites();
}

void Emitter::plan_blocks() {
  const auto& all = allocation_.graph.blocks;
  for (const Block* block : all) {
    blocks_[block->id].stands_for = block;
    if (block->last->is(Op::Branch)) hoist_moves(*block);
  }
  // Each block points at one that had code when it was looked at, so an empty cycle keeps its last member.
  auto resolve = [&](const Block* block) {
    while (blocks_[block->id].stands_for != block) block = blocks_[block->id].stands_for;
    return block;
  };
  for (const Block* block : all) {
    if (!has_code(*block)) blocks_[block->id].stands_for = resolve(block->successors.front());
  }
  for (const Block* block : all) {
    blocks_[block->id].stands_for = resolve(block);
    if (blocks_[block->id].stands_for != block) continue;
    blocks_[block->id].label = &new_label();
    layout_.push_back(block);
  }
  if (request_.level == kOptimizingLevel || request_.level == 1) choose_alignments();
}

void Emitter::hoist_moves(const Block& branching) {
  const Block* likely = branching.successors[0];
  const Block* other = branching.successors[1];
  if (likely->frequency < other->frequency) std::swap(likely, other);
  if (!is_only_a_jump(*likely) || branching.last->input(0)->is(Op::IsSubtype)) return;
  RegisterSet needed = 0;
  for (const LiveValue& live : allocation_.liveness(other).live_in) needed |= set_of(live.place);
  for (const Move& move : allocation_.step(likely->last).moves) {
    Copy copy = copy_for(move);
    if (copy.from != copy.to && (move.to == kInMemory || (needed & set_of(move.to)) != 0)) return;
  }
  blocks_[likely->id].moves_are_hoisted = true;
}

bool Emitter::has_code(const Block& block) const {
  if (!is_only_a_jump(block) || block.predecessors.empty()) return true;
  if (blocks_[block.id].moves_are_hoisted) return false;
  for (Value phi : block.phis) {
    if (allocation_.step(phi).is_stored_at_definition) return true;
  }
  for (const Move& move : allocation_.step(block.last).moves) {
    if (Copy copy = copy_for(move); copy.from != copy.to) return true;
  }
  return false;
}

void Emitter::choose_alignments() {
  std::vector<size_t> positions(blocks_.size());
  for (size_t i = 0; i < layout_.size(); i++) positions[layout_[i]->id] = i;
  std::vector<double> from_below(layout_.size());
  for (size_t i = 0; i < layout_.size(); i++) {
    for (const Block* successor : layout_[i]->successors) {
      size_t target = positions[blocks_[successor->id].stands_for->id];
      if (target <= i) from_below[target] += std::min(layout_[i]->frequency, successor->frequency);
    }
  }
  for (size_t i = 1; i < layout_.size(); i++) {
    double from_above = std::max(layout_[i]->frequency - from_below[i], layout_.front()->frequency);
    blocks_[layout_[i]->id].is_aligned = from_below[i] >= from_above * kAlignedLoopTrips;
  }
}

void Emitter::emit_prologue() {
  if (request_.is_osr()) return lea(rsp, ptr[rbp - frame_.size]);
  if (frame_.checks_stack) poll_at_entry(nullptr, frame_.stack_needed);
  if (frame_.has_frame) enter_frame(frame_.size);
}

void Emitter::emit_epilogue() {
  if (frame_.uses_ymm) vzeroupper();
  if (frame_.has_frame) leave();
}

void Emitter::note_padding(uint32_t most_bytes) {
  if (sites_ == nullptr) jump_plan_->note_padding(offset(), most_bytes);
}

void Emitter::note_position(const SourcePosition& innermost) {
  if (sites_ == nullptr || !wants<CodeEmitted>()) return;
  std::string text = "at";
  for (const SourcePosition* at = &innermost; at != nullptr; at = at->caller) {
    text += fmt::format("{} {} @ {} (line {})", at == &innermost ? "" : " <-", at->method->log_name(), at->bci,
                        at->method->line_at(at->bci));
  }
  if (text != last_position_) comment(last_position_ = text);
}

void Emitter::emit_block(const Block& block) {
  const BlockPlan& plan = blocks_[block.id];
  if (plan.is_aligned) {
    note_padding(kLoopAlignment);
    align_code(kLoopAlignment);
  }
  L(*plan.label);
  if (wants<CodeEmitted>()) comment(fmt::format("B{}, frequency {:.3g}", block.id, block.frequency));
  for (Value phi : block.phis) store_at_definition(phi);
  for (Instruction* instruction = block.first; instruction != nullptr; instruction = instruction->next) {
    emit_instruction(*instruction);
  }
}

void Emitter::emit_instruction(Instruction& instruction) {
  take_up(instruction);
  if (instruction.position != nullptr) note_position(*instruction.position);
  if (!instruction.is(Op::Jump)) {
    for (const Move& move : step().moves) copy(copy_for(move));
  }
  emit_operation(instruction);
  store_at_definition(&instruction);
}

void Emitter::emit_operation(Instruction& instruction) {
  if (instruction.op >= Op::Add && instruction.op <= Op::Lea) {
    if (is_vector(instruction.type)) return emit_vector_operation(instruction);
    return is_floating(instruction.type) ? emit_float_operation(instruction) : emit_integer_operation(instruction);
  }
  if (instruction.op >= Op::Convert && instruction.op <= Op::Encode) return emit_conversion(instruction);
  if (instruction.is_test()) return emit_test_value(instruction);
  switch (instruction.op) {
    case Op::Parameter:
    case Op::CaughtException:
    case Op::CompilerFence:
    case Op::KeepAlive: return;
    case Op::Materialize: return load_constant(step().result, instruction.input(0));
    case Op::ThreeWayCompare: return emit_three_way_comparison(instruction);
    case Op::Select: return emit_select(instruction);
    case Op::Broadcast: return emit_broadcast(instruction);
    case Op::Reduce: return emit_reduction(instruction);
    case Op::ConvertLanes: return emit_lane_conversion(instruction);
    case Op::Load: return emit_load(instruction);
    case Op::Store: return emit_store(instruction);
    case Op::Modify: return apply(instruction.inner, memory_of(instruction), instruction.input(1));
    case Op::CompareAndSwap:
    case Op::CompareAndExchange:
    case Op::Exchange:
    case Op::FetchAndAdd:
    case Op::FullFence: return emit_atomic(instruction);
    case Op::MarkCard: return emit_card_mark(instruction.input(0));
    case Op::Pause: return pause();
    case Op::Guard: return jump_if_holds(instruction.input(0), true, exit_of(instruction));
    case Op::NullCheck:
      test(gpr(instruction.input(0)), gpr(instruction.input(0)));
      return jump(exit_of(instruction), Cc::Equal);
    case Op::Poll: return emit_poll();
    case Op::NewInstance:
    case Op::NewArray: return emit_allocation(instruction);
    case Op::NewMultiArray: return emit_multi_array(instruction);
    case Op::Lock:
    case Op::Unlock: return emit_locking(instruction);
    case Op::FindMethod:
      load(kMethod, instruction.input(0));
      return select_interface(*this, kMethod, *instruction.pointer<Selector>());
    case Op::CallDirect:
    case Op::CallMethod:
    case Op::CallRuntime: return emit_call(instruction);
    case Op::CallLeaf: return emit_leaf_call(instruction);
    case Op::CountInvocation:
    case Op::CountBackEdge: return emit_counter(instruction);
    case Op::ProfileType:
    case Op::ProfileSeenType: return emit_profile(instruction);
    case Op::Jump: emit_edge_moves(*instruction.block); [[fallthrough]];
    case Op::Catch: return go_to(instruction.block->successors.front());
    case Op::Branch: return emit_branch(instruction);
    case Op::TableSwitch: return emit_table_switch(instruction);
    case Op::Return:
      for (Value result : instruction.inputs)
        load(lives_in_xmm(result->type) ? Xbyak::Reg(xmm0) : Xbyak::Reg(kResult), result);
      emit_epilogue();
      return ret();
    case Op::Throw: load(kException, instruction.input(0)); return record_site(call_to(Stub::Throw));
    case Op::Unwind:
      load(kException, instruction.input(0));
      emit_epilogue();
      return jump_to(Stub::Throw);
    case Op::Leave: return emit_exit(instruction);
    case Op::Unreachable: return ud2();
    default: fatal("the emitter has no code for {}", name_of(instruction.op));
  }
}

void Emitter::emit_branch(const Instruction& branch) {
  const Block* if_true = branch.block->successors[0];
  const Block* if_false = branch.block->successors[1];
  auto is_next = [&](const Block* block) { return blocks_[block->id].stands_for == next_block_; };
  bool jumps_if_true = is_next(if_false) || (!is_next(if_true) && if_true->frequency >= if_false->frequency);
  Label& target = label_of(jumps_if_true ? if_true : if_false);

  const Block* hoisted = blocks_[if_true->id].moves_are_hoisted ? if_true : if_false;
  if (blocks_[hoisted->id].moves_are_hoisted) {
    // Moves that spare the test's operands go first, so that the test stays next to the jump and fuses with it.
    RegisterSet tested = 0;
    for (const Operand& operand : step().operands) tested |= set_of(operand.place);
    for (const Operand& operand : step().kept) tested |= set_of(operand.place);
    std::span<Move> moves = allocation_.step(hoisted->last).moves;
    bool must_follow = std::any_of(moves.begin(), moves.end(), [&](const Move& move) {
      return move.from != move.to && (tested & set_of(move.to)) != 0;
    });
    if (!must_follow) emit_edge_moves(*hoisted);
    Cc condition = emit_test(branch.input(0));
    flags_are_live_ = true;
    if (must_follow) emit_edge_moves(*hoisted);
    flags_are_live_ = false;
    jump(target, jumps_if_true ? condition : minispot::negate(condition));
  } else {
    jump_if_holds(branch.input(0), jumps_if_true, target);
  }
  go_to(jumps_if_true ? if_false : if_true);
}

void Emitter::emit_table_switch(const Instruction& choice) {
  Label& table = new_label();
  lea(kScratch, ptr[rip + table]);
  mov(kScratch.cvt32(), dword[kScratch + gpr64(choice.input(0)) * sizeof(uint32_t)]);
  jmp(kScratch);
  out_of_line([this, &table, &choice] {
    align_code(sizeof(uint32_t));
    L(table);
    for (uint32_t edge : *choice.pointer<SwitchCases>()) emit_address(label_of(choice.block->successors[edge]));
  });
}

void Emitter::go_to(const Block* block) {
  if (blocks_[block->id].stands_for != next_block_) jump(label_of(block));
}

void Emitter::jump(Label& target, std::optional<Cc> condition) {
  LabelType reach = T_AUTO;
  if (sites_ == nullptr) {
    trial_jumps_.emplace_back(offset(), &target);
    reach = T_NEAR;
  } else if (jump_plan_ != nullptr && jump_plan_->is_short(jump_count_++)) {
    reach = T_SHORT;
  }
  condition ? jump_if(*condition, target, reach) : jmp(target, reach);
}

Label& Emitter::out_of_line(std::function<void()> emit) {
  return slow_path([this, instruction = current_, emit = std::move(emit)] {
    take_up(*instruction);
    emit();
  });
}

Label& Emitter::detour(Label& resume, std::function<void()> emit) {
  return out_of_line([this, &resume, emit = std::move(emit)] {
    emit();
    jmp(resume);
  });
}

}  // namespace minispot::lir
