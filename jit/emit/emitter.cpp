// Walks the blocks in their final order, and hands each instruction to the file that knows it.
#include "jit/emit/emitter.h"

#include "base/check.h"
#include "base/compile_events.h"
#include "base/runtime_events.h"
#include "jit/emit/emit.h"
#include "runtime/classes/method.h"
#include "x64/dispatch.h"
#include "x64/reference_access.h"

namespace minispot::lir {
namespace {

// The processor fetches code by lines, so a short loop should touch as few as it can.
constexpr uint32_t kLineBytes = 64;
constexpr uint32_t kShortLoopBytes = 4 * kLineBytes;
constexpr uint32_t kLongLoopAlignment = 16;
// The processor keeps decoded instructions by windows.
constexpr uint32_t kWindowBytes = 32;

bool is_same_place(const SourcePosition* one, const SourcePosition* other) {
  if (one == other || one == nullptr || other == nullptr) return one == other;
  return one->body == other->body && one->bci == other->bci && is_same_place(one->caller, other->caller);
}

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
    fatal("cannot encode an instruction of {}: {}", request.method().log_name(), error.what());
  }
}

Emitter::Emitter(const Allocation& allocation, const CodeLayout& layout, const FramePlan& frame, SiteRecorder* sites,
                 JumpPlan& jumps)
    : allocation_(allocation),
      layout_(layout),
      frame_(frame),
      sites_(sites),
      jump_plan_(jumps),
      is_annotated_(!is_trial() && wants<CodeEmitted>() && is_assembly_read()),
      is_sampled_(!is_trial() && wants<Sampled>()),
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
  if (is_same_place(&innermost, last_position_)) return;
  last_position_ = &innermost;
  std::string text = "at";
  for (const SourcePosition* at = &innermost; at != nullptr; at = at->caller) {
    text += fmt::format("{} {} @ {} (line {})", at == &innermost ? "" : " <-", at->body->method->log_name(), at->bci,
                        at->body->line_at(at->bci));
  }
  comment(text);
}

void Emitter::mark_position(uint32_t start) {
  if (is_sampled_ && current_->position != nullptr) sites_->mark(start, current_->position);
}

void Emitter::emit_part(const CodeLayout::Part& part) {
  const Block& block = *part.block;
  block_start_ = offset();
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
  // An interrupt lets the slow instruction finish, so a pc speaks of the one before it, unless a jump may lead there.
  mark_position(offset() == block_start_ ? offset() : offset() + 1);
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
  if (has_any(instruction.op, Ends)) return emit_block_end(instruction);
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
    case Op::Blend: return emit_blend(instruction);
    case Op::Permute: return emit_permutation(instruction);
    case Op::FirstLane: return emit_first_lane(instruction);
    case Op::LaneSigns: return emit_lane_signs(instruction);
    case Op::LoadMasked:
    case Op::StoreMasked: return emit_masked_access(instruction);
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
    case Op::MarkCard: return write_barrier(*this, address_of(*instruction.input(0)));
    case Op::Pause: return pause();
    case Op::Guard: return within_one_window([&] { emit_guard(instruction); });
    case Op::NullCheck:
      return within_one_window([&] {
        test(gpr(instruction.input(0)), gpr(instruction.input(0)));
        jump(exit_of(instruction), Cc::Equal);
      });
    case Op::Poll: return within_one_window([&] { emit_poll(); });
    case Op::NewInstance:
    case Op::NewArray: return emit_allocation(instruction);
    case Op::NewReferenceArray: return emit_reference_array(instruction);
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
    default: fatal("the emitter has no code for {}", name_of(instruction.op));
  }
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

// Under the erratum, a window whose last byte a jump touches is decoded anew each time. Padding moves the jump on.
void Emitter::within_one_window(FunctionRef<void()> emit) {
  if (!cpu_.jump_erratum) return emit();
  const uint32_t start = offset();
  if (is_trial()) {
    emit();
    jump_plan_.note_fused_jump(start, offset());
    return jump_plan_.note_padding(start, std::min(offset() - start, kWindowBytes));
  }
  const uint32_t size = jump_plan_.bytes_in_fused_jump(fused_jump_count_++);
  if (size < kWindowBytes && start % kWindowBytes + size >= kWindowBytes) {
    align_code(kWindowBytes);
    if (flags_source_.end_offset == start) flags_source_.end_offset = offset();
  }
  emit();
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
