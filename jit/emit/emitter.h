// The emitter, whose parts are the files of this folder. It expands each LIR instruction within the constraints that
// jit/regalloc/demands.cpp promises for it; kScratch and kFloatScratch are its own.
#pragma once

#include <unordered_map>

#include "base/function_ref.h"
#include "jit/emit/code_layout.h"
#include "jit/emit/frame_plan.h"
#include "jit/emit/jump_plan.h"
#include "jit/emit/sites.h"
#include "jit/lir/operands.h"
#include "x64/cpu_features.h"
#include "x64/macro_assembler.h"

// One instruction in its VEX encoding if the processor has it. The two encodings are never mixed, which is slow.
#define AVX_OR_SSE(mnemonic, ...) (cpu_.avx ? v##mnemonic(__VA_ARGS__) : mnemonic(__VA_ARGS__))
// A SimdForm.
#define SIMD_FORM(mnemonic)                                                                                   \
  SimdForm {                                                                                                  \
    [](Xbyak::CodeGenerator& code, const Xmm& to, const Xbyak::Operand& right) { code.mnemonic(to, right); }, \
        [](Xbyak::CodeGenerator& code, const Xmm& to, const Xmm& left, const Xbyak::Operand& right) {         \
          code.v##mnemonic(to, left, right);                                                                  \
        }                                                                                                     \
  }

namespace minispot::lir {

// A binary instruction on vector registers, in both encodings.
struct SimdForm {
  void (*sse)(Xbyak::CodeGenerator&, const Xmm& to, const Xbyak::Operand& right) = nullptr;
  void (*avx)(Xbyak::CodeGenerator&, const Xmm& to, const Xmm& left, const Xbyak::Operand& right) = nullptr;
};

class RegisterOrMemory {
 public:
  explicit RegisterOrMemory(const Xbyak::Reg& in_register) : register_(in_register) {}
  explicit RegisterOrMemory(const Xbyak::Address& in_memory) : memory_(in_memory) {}
  operator const Xbyak::Operand&() const { return memory_ ? static_cast<const Xbyak::Operand&>(*memory_) : register_; }

 private:
  Xbyak::Reg register_;
  std::optional<Xbyak::Address> memory_;
};

// One end of a copy.
struct Spot {
  enum class Kind : uint8_t { Register, Frame, Outgoing, Constant };

  Kind kind;
  int32_t number = 0;  // a Place, or an offset from rbp or from rsp
  Value constant = nullptr;

  static Spot in(Place place) { return {Kind::Register, place}; }
  static Spot in(const Xbyak::Reg& reg) { return {Kind::Register, reg.getIdx() + (reg.isREG() ? 0 : kFirstXmm)}; }
  bool is_register() const { return kind == Kind::Register; }
  bool operator==(const Spot&) const = default;
};

struct Copy {
  Spot from;
  Spot to;
  Type type;
};

class Emitter : public MacroAssembler {
 public:
  // A trial has no `sites`, and only fills `jumps`. Without a trial, all forward jumps are near.
  Emitter(const Allocation& allocation, const CodeLayout& layout, const FramePlan& frame, SiteRecorder* sites,
          JumpPlan& jumps);

  void measure_jumps();
  MachineCode emit_method();

 private:
  using Type = lir::Type;  // hides xbyak's

  // emitter.cpp: blocks, jumps and detours.
  bool is_trial() const { return sites_ == nullptr; }
  Label& label_of(const Block* block) { return block_labels_[layout_.target_for(block)->id]; }
  void annotate(std::string_view text) {
    if (is_annotated_) comment(text);
  }
  void emit_blocks();
  void emit_prologue();
  void emit_epilogue();
  void align_loop(size_t first_part, size_t end_part);
  void note_position(const SourcePosition& innermost);
  void mark_position(uint32_t start);
  void emit_part(const CodeLayout::Part& part);
  void emit_instruction(Instruction& instruction);
  void emit_operation(Instruction& instruction);
  void jump(Label& target, std::optional<Cc> condition = std::nullopt);
  // For a jump, with the test that fuses with it.
  void within_one_window(FunctionRef<void()> emit);
  void note_padding(uint32_t most_bytes);
  // Has `emit` run after the method's blocks, with the operands of the instruction in hand, and then go back to
  // `resume`, which the caller binds.
  Label& detour(Label& resume, std::function<void()> emit);
  // For one that has a site.
  Label& detour_with_frame(Label& resume, std::function<void()> emit);

  // block_ends.cpp
  void emit_block_end(const Instruction& last);
  bool overwrites_test(const Block& edge) const;
  void emit_branch(const Instruction& branch);
  void emit_table_switch(const Instruction& choice);
  void emit_switch_tables();
  void go_to(const Block* block);

  // operands.cpp: where values are.
  void take_up(Instruction& instruction);
  const Step& step() const { return allocation_.step(current_); }
  Spot spot_of(Value value, Place place) const;
  Spot spot_of(Value value) const;
  bool is_in_register(Value value) const { return !value->folded && spot_of(value).is_register(); }
  bool is_in(Value value, const Xbyak::Reg& reg) const { return !value->folded && spot_of(value) == Spot::in(reg); }
  static Xbyak::Reg gpr_at(Place place, Type type) {
    return Xbyak::Reg(place, Xbyak::Operand::REG, is_64_bit(type) ? 64 : 32);
  }
  static Xmm xmm_at(Place place, Type type);
  Xbyak::Reg gpr(Value value) const;
  Reg64 gpr64(Value value) const { return gpr(value).cvt64(); }
  Xmm xmm(Value value) const;
  Xbyak::Reg result_gpr() const { return gpr_at(step().result, current_->type); }
  Xmm result_xmm() const { return xmm_at(step().result, current_->type); }
  static Xbyak::Reg scratch(Type type) { return gpr_at(place_of(kScratchGpr), type); }
  static Xmm float_scratch(Type type) { return xmm_at(kFirstXmm + kScratchXmm, type); }
  // For a load that is a null check, these two note the present offset: call them in the instruction that reads.
  RegisterOrMemory operand(Value value);
  Xbyak::Address memory_of(const Instruction& access);
  Xbyak::RegExp address_of(const Instruction& address) const;
  Xbyak::Address memory_at(const Spot& spot, Type type);
  // Every lane of a vector register's width, or of `type`'s, has these bits.
  Xbyak::Address repeated_constant(uint64_t bits, int lane_bytes, Type type);

  // copies.cpp
  void load(const Xbyak::Reg& destination, Value value) { copy({spot_of(value), Spot::in(destination), value->type}); }
  void load_constant(Place place, Value constant);
  void copy(const Copy& copy);
  void copy_between_slots(const Copy& copy, bool through_gpr);
  void store_constant(const Copy& copy);
  void copy_all_at_once(std::vector<Copy>& copies);
  Copy copy_for(const Move& move) const;
  void emit_edge_moves(const Block& block);
  void store_at_definition(Value value);

  // integers.cpp
  void emit_integer_operation(const Instruction& instruction);
  std::pair<Value, Value> inputs_by_result(const Instruction& instruction) const;
  void apply(Op op, const Xbyak::Operand& destination, Value right);
  void emit_two_address(const Instruction& instruction);
  void emit_and(const Instruction& masked);
  void emit_multiplication(const Instruction& product);
  void emit_division(const Instruction& division);
  void emit_shift(const Instruction& shift);
  void emit_integer_unary(const Instruction& instruction);
  void emit_zero_count(const Instruction& count);
  void emit_conversion(const Instruction& conversion);
  void extend(const Xbyak::Reg& destination, const Xbyak::Operand& source, BasicType from);

  // conditions.cpp
  // Sets the flags, and returns the condition that means that `test` holds.
  Cc emit_test(Value test);
  Cc emit_flags(const Instruction& test);
  Cc emit_float_comparison(const Instruction& comparison);
  void compare_integers(Value left, Value right);
  void jump_if_holds(Value test, bool holds, Label& target);
  void jump_on_float_equality(const Instruction& test, bool holds, Label& target);
  void emit_guard(const Instruction& guard);
  void jump_on_subtype(const Instruction& test, bool holds, Label& target);
  void set_low_byte_if(Cc condition, const Xbyak::Reg& destination);
  void set_if(Cc condition, const Xbyak::Reg& destination);
  void move_if(Cc condition, const Xbyak::Reg& destination, const Xbyak::Operand& source);
  void emit_test_value(const Instruction& test);
  void emit_three_way_comparison(const Instruction& comparison);
  void emit_select(const Instruction& select);

  // floats.cpp
  void simd(SimdForm form, const Xmm& destination, const Xmm& left, const Xbyak::Operand& right);
  void compare_floats(const Xmm& left, const Xbyak::Operand& right, Type type);
  void emit_float_operation(const Instruction& instruction);
  void emit_simd_binary(const Instruction& instruction, SimdForm form);
  void emit_float_extreme(const Instruction& extreme);
  void emit_sign_operation(const Instruction& instruction, BasicType lane);
  void emit_rounding(const Instruction& rounding);
  void emit_to_float(const Instruction& conversion);
  void emit_from_float(const Instruction& conversion);

  // lane_moves.cpp
  void emit_blend(const Instruction& blend);
  void emit_permutation(const Instruction& permutation);
  void emit_first_lane(const Instruction& instruction);
  void emit_lane_signs(const Instruction& signs);
  void emit_masked_access(const Instruction& access);

  // vectors.cpp
  void emit_vector_operation(const Instruction& instruction);
  void emit_vector_unary(const Instruction& instruction);
  void emit_vector_shift(const Instruction& shift);
  void emit_broadcast(const Instruction& broadcast);
  void emit_shift_by_lanes(const Instruction& shift);
  void emit_vector_multiply_add(const Instruction& instruction);
  void emit_lane_numbers(const Instruction& numbers);
  void emit_lane_comparison(const Instruction& comparison);
  void emit_masked_comparison(const Instruction& comparison);
  void emit_ordered_sum(const Instruction& sum);
  void emit_reduction(const Instruction& reduction);
  void emit_lane_conversion(const Instruction& conversion);
  void emit_widest_narrowing(const Xmm& destination, const Xmm& source, int from_bytes, int to_bytes);
  void emit_lane_narrowing(const Xmm& destination, const Xmm& source, int from_bytes, int to_bytes);

  // memory.cpp
  void emit_load(const Instruction& access);
  void emit_store(const Instruction& access);
  void emit_atomic(const Instruction& access);

  // exits.cpp
  size_t add_exit(const Instruction& owner);
  Label& exit_of(const Instruction& owner);
  void note_implicit_null_check(const Instruction& access);
  void emit_exits();
  void emit_exit(const Instruction& owner);
  RuntimeArgument exit_argument(Value value, RegisterSet& unused);

  // calls.cpp: calls and slow paths.
  void record_site(uint32_t return_offset, const State* state, TrapReason reason = TrapReason::None);
  void record_site(uint32_t return_offset) { record_site(return_offset, current_->state); }
  void place_arguments(const Instruction& call);
  void emit_call(const Instruction& call);
  void emit_leaf_call(const Instruction& call);
  void emit_reference_array(const Instruction& allocation);
  void emit_multi_array(const Instruction& allocation);
  void emit_poll();
  void emit_allocation(const Instruction& allocation);
  void emit_locking(const Instruction& locking);
  void emit_counter(const Instruction& counter);
  void emit_profile(const Instruction& profile);
  void record_all_sites();

  // The last instruction that set the zero flag by its result.
  struct FlagsSource {
    const Instruction* instruction = nullptr;
    uint32_t end_offset = 0;
  };

  struct TrialJump {
    uint32_t start;
    Label* target;
    bool is_conditional;
  };

  struct PendingSite {
    Instruction* instruction;
    const State* state;
    uint32_t return_offset;
    TrapReason reason;
  };

  struct PendingExit {
    Instruction* instruction;
    const Instruction* owner;  // the instruction, or a load that is folded into it
    Label* label = nullptr;    // if anything jumps to it
    uint32_t offset = 0;
  };

  const Allocation& allocation_;
  const CodeLayout& layout_;
  const FramePlan& frame_;
  const CpuFeatures& cpu_ = cpu_features();
  SiteRecorder* sites_;
  JumpPlan& jump_plan_;
  bool is_annotated_;
  bool is_sampled_;

  std::vector<Label> block_labels_;
  std::unordered_map<const Instruction*, Label*> switch_tables_;
  const Block* next_block_ = nullptr;
  Instruction* current_ = nullptr;
  std::vector<Place> places_;  // by value; kInMemory but for the operands of `current_`
  bool flags_are_live_ = false;
  FlagsSource flags_source_;
  const SourcePosition* last_position_ = nullptr;
  uint32_t block_start_ = 0;
  std::vector<Copy> copies_;
  size_t jump_count_ = 0;
  size_t fused_jump_count_ = 0;
  std::vector<TrialJump> trial_jumps_;
  std::vector<PendingSite> pending_sites_;
  std::vector<PendingExit> exits_;
  std::vector<std::pair<uint32_t, size_t>> null_checks_;  // an offset, and an index of `exits_`
};

}  // namespace minispot::lir
