// Walks the blocks in their final order, and emits what ends them.
#include "jit/emit/emitter.h"

#include "base/check.h"
#include "base/compile_events.h"
#include "jit/emit/emit.h"
#include "runtime/classes/method.h"
#include "x64/dispatch.h"

namespace minispot::lir {
namespace {

// The processor fetches code by lines, so a short loop should touch as few as it can.
constexpr uint32_t kLineBytes = 64;
constexpr uint32_t kShortLoopBytes = 4 * kLineBytes;
constexpr uint32_t kLongLoopAlignment = 16;

}  // namespace

std::optional<MachineCode> emit_code(const CompileRequest& request, const Allocation& allocation,
                                     const FramePlan& frame, DebugInfoWriter& debug_info) {
  try {
    bool shortens_jumps = request.level == kOptimizingLevel;
    CodeLayout layout(allocation, is_final_code(request));
    JumpPlan jumps;
    if (shortens_jumps) Emitter(allocation, layout, frame, nullptr, jumps).measure_jumps();
    SiteRecorder sites(allocation, debug_info);
    return Emitter(allocation, layout, frame, &sites, jumps).emit_method();
  } catch (const Xbyak::Error& error) {
    if (error == Xbyak::ERR_CODE_IS_TOO_BIG) return std::nullopt;
    fatal("cannot encode an instruction of {}: {}", request.method->log_name(), error.what());
  }
}

Emitter::Emitter(const Allocation& allocation, const CodeLayout& layout, const FramePlan& frame, SiteRecorder* sites,
                 JumpPlan& jumps)
    : allocation_(allocation),
      layout_(layout),
      frame_(frame),
      sites_(sites),
      jump_plan_(jumps),
      is_annotated_(!is_trial() && wants<CodeEmitted>()),
      block_labels_(allocation.graph.block_count),
      places_(allocation.graph.value_count, kInMemory) {}

void Emitter::measure_jumps() {
  emit_blocks();
  jump_plan_.note_part(offset());
  for (auto [start, target, is_conditional] : trial_jumps_) {
    bool is_in_slow_paths = target->getAddress() == nullptr;
    jump_plan_.note_jump(start, is_in_slow_paths ? kMaxCodeSize : offset_of(*target), is_conditional);
  }
}

MachineCode Emitter::emit_method() {
  for (const uint32_t* root : allocation_.graph.dependencies) object_constant_index(root);
  emit_blocks();
  annotate("slow paths and exits");
  emit_slow_paths();
  emit_exits();
  // A call that never returns may come last, and its return address must still lie among the instructions.
  int3();
  uint32_t instructions_size = offset();
  emit_switch_tables();
  record_all_sites();
  MachineCode code = finish();
  code.instructions_size = instructions_size;
  return code;
}

void Emitter::emit_blocks() {
  emit_prologue();
  std::span<const CodeLayout::Part> parts = layout_.parts();
  for (size_t i = 0; i < parts.size(); i++) {
    next_block_ = i + 1 < parts.size() ? parts[i + 1].block : nullptr;
    if (is_trial()) jump_plan_.note_part(offset());
    if (parts[i].loop_end != 0) align_loop(i, parts[i].loop_end);
    emit_part(parts[i]);
  }
}

void Emitter::emit_prologue() {
  if (frame_.is_osr) {
    annotate("OSR entry, on the interpreter's frame");
    return lea(rsp, ptr[rbp - frame_.size]);
  }
  annotate(frame_.checks_stack ? "entry, with the stack check and poll" : "entry");
  if (frame_.checks_stack) poll_at_entry(nullptr, frame_.stack_needed);
  if (frame_.has_frame) enter_frame(frame_.size);
}

void Emitter::emit_epilogue() {
  if (frame_.uses_wide_vectors) vzeroupper();
  if (frame_.has_frame) leave();
}

void Emitter::note_padding(uint32_t most_bytes) {
  if (is_trial()) jump_plan_.note_padding(offset(), most_bytes);
}

void Emitter::align_loop(size_t first_part, size_t end_part) {
  if (is_trial()) return note_padding(kLineBytes - 1);
  std::optional<uint32_t> size = jump_plan_.bytes_in_parts(first_part, end_part);
  if (!size || *size > kShortLoopBytes) return align_code(kLongLoopAlignment);
  if (offset() % kLineBytes + *size > align_up(*size, kLineBytes)) align_code(kLineBytes);
}

void Emitter::note_position(const SourcePosition& innermost) {
  std::string text = "at";
  for (const SourcePosition* at = &innermost; at != nullptr; at = at->caller) {
    text += fmt::format("{} {} @ {} (line {})", at == &innermost ? "" : " <-", at->method->log_name(), at->bci,
                        at->method->line_at(at->bci));
  }
  if (text != last_position_) comment(last_position_ = text);
}

void Emitter::emit_part(const CodeLayout::Part& part) {
  const Block& block = *part.block;
  flags_source_ = {};
  if (!part.is_copy) L(block_labels_[block.id]);
  if (is_annotated_) {
    comment(fmt::format("B{}{}, frequency {:.3g}", block.id, part.is_copy ? " again" : "", part.frequency));
  }
  for (Value phi : block.phis) store_at_definition(phi);
  for (Instruction* instruction = block.first; instruction != nullptr; instruction = instruction->next) {
    emit_instruction(*instruction);
  }
}

void Emitter::emit_instruction(Instruction& instruction) {
  take_up(instruction);
  if (is_annotated_ && instruction.position != nullptr) note_position(*instruction.position);
  if (!instruction.is(Op::Jump)) {
    for (const Move& move : step().moves) copy(copy_for(move));
  }
  emit_operation(instruction);
  store_at_definition(&instruction);
}

void Emitter::emit_operation(Instruction& instruction) {
  if (is_arithmetic(instruction.op)) {
    if (is_vector(instruction.type)) return emit_vector_operation(instruction);
    return is_floating(instruction.type) ? emit_float_operation(instruction) : emit_integer_operation(instruction);
  }
  if (is_conversion(instruction.op)) return emit_conversion(instruction);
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
    case Op::LaneNumbers: return emit_lane_numbers(instruction);
    case Op::CompareLanes: return emit_lane_comparison(instruction);
    case Op::AddInOrder: return emit_ordered_sum(instruction);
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
    case Op::Guard: return emit_guard(instruction);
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
    case Op::Throw:
      load(kException, instruction.input(0));
      if (!frame_.has_frame) enter_frame(frame_.size);
      return record_site(call_to(Stub::Throw));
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
  auto is_next = [&](const Block* block) { return layout_.target_for(block) == next_block_; };
  bool jumps_if_true = is_next(if_false) || (!is_next(if_true) && if_true->frequency >= if_false->frequency);
  Label& target = label_of(jumps_if_true ? if_true : if_false);

  const Block* hoisted = layout_.are_moves_hoisted(if_true) ? if_true : if_false;
  if (layout_.are_moves_hoisted(hoisted)) {
    // Moves that spare the test's operands go first, so that the test stays next to the jump and fuses with it.
    RegisterSet tested = 0;
    for (const Operand& operand : step().operands) tested |= set_of(operand.place);
    for (const Operand& operand : step().kept) tested |= set_of(operand.place);
    std::span<Move> moves = allocation_.step(hoisted->last).moves;
    bool must_follow = std::any_of(moves.begin(), moves.end(), [&](const Move& move) {
      return move.from != move.to && (tested & set_of(move.to)) != 0;
    });
    if (must_follow) {
      Cc condition = emit_test(branch.input(0));
      flags_are_live_ = true;
      emit_edge_moves(*hoisted);
      flags_are_live_ = false;
      jump(target, jumps_if_true ? condition : minispot::negate(condition));
      return go_to(jumps_if_true ? if_false : if_true);
    }
    emit_edge_moves(*hoisted);
  }
  jump_if_holds(branch.input(0), jumps_if_true, target);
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
      dd(0);
    }
  }
}

void Emitter::go_to(const Block* block) {
  if (layout_.target_for(block) != next_block_) jump(label_of(block));
}

void Emitter::jump(Label& target, std::optional<Cc> condition) {
  LabelType reach = T_AUTO;
  if (is_trial()) {
    trial_jumps_.push_back({offset(), &target, condition.has_value()});
    reach = T_NEAR;
  } else if (jump_plan_.is_short(jump_count_++)) {
    reach = T_SHORT;
  }
  condition ? jump_if(*condition, target, reach) : jmp(target, reach);
}

Label& Emitter::detour(Label& resume, std::function<void()> emit) {
  return slow_path([this, &resume, instruction = current_, emit = std::move(emit)] {
    take_up(*instruction);
    emit();
    jmp(resume);
  });
}

Label& Emitter::detour_with_frame(Label& resume, std::function<void()> emit) {
  return detour(resume, [this, emit = std::move(emit)] {
    if (!frame_.has_frame) enter_frame(frame_.size);
    emit();
    if (!frame_.has_frame) leave();
  });
}

}  // namespace minispot::lir
