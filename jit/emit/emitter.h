// What the code for one LIR instruction is written with: an assembler that knows where that instruction's operands are.
// The code keeps to the constraints that jit/regalloc/demands.cpp promises for it.
#pragma once

#include <optional>

#include "jit/emit/copies.h"
#include "jit/emit/exits.h"
#include "jit/emit/frame_plan.h"
#include "jit/emit/jump_plan.h"
#include "jit/emit/sites.h"
#include "jit/lir/operands.h"

namespace minispot::lir {

class RegisterOrMemory {
 public:
  explicit RegisterOrMemory(const Xbyak::Reg& in_register) : register_(in_register) {}
  explicit RegisterOrMemory(const Xbyak::Address& in_memory) : memory_(in_memory) {}
  operator const Xbyak::Operand&() const { return memory_ ? static_cast<const Xbyak::Operand&>(*memory_) : register_; }

 private:
  Xbyak::Reg register_;
  std::optional<Xbyak::Address> memory_;
};

class Emitter : public Assembler {
 public:
  // A trial has no `sites`.
  Emitter(const Allocation& allocated, const FramePlan& planned, JumpPlan& jump_plan, SiteRecorder* sites);

  // Makes it the instruction in hand.
  void take_up(const Instruction& instruction);
  const Instruction& in_hand() const { return *in_hand_; }
  const Step& step() const { return allocation.step(in_hand_); }

  // Its operands and its result.

  Spot spot_of(Value value, Place place) const;
  Spot spot_of(Value value) const { return spot_of(value, places_[value->id]); }
  bool is_in_register(Value value) const { return !value->folded && spot_of(value).is_register(); }
  bool is_in(Value value, const Xbyak::Reg& reg) const { return !value->folded && spot_of(value) == Spot::in(reg); }
  Xbyak::Reg gpr(Value value) const;
  Reg64 gpr64(Value value) const { return gpr(value).cvt64(); }
  Xmm xmm(Value value) const;
  Xbyak::Reg result_gpr() const { return gpr_at(step().result, in_hand_->type); }
  Xmm result_xmm() const { return xmm_at(step().result, in_hand_->type); }
  // The two inputs, with the one that is in the result's register first.
  std::pair<Value, Value> inputs_by_result() const;
  Xbyak::RegExp address_of(const Instruction& address) const;
  // For a load that is a null check, these two note the present offset: call them in the instruction that reads.
  RegisterOrMemory operand(Value value);
  Xbyak::Address memory_of(const Instruction& access);
  void load(const Xbyak::Reg& to, Value value) { emit_copy(*this, {spot_of(value), Spot::in(to), value->type}); }
  Copy copy_for(const Move& move) const {
    return {spot_of(move.source, move.from), spot_of(move.target, move.to), move.source->type};
  }

  // Its jumps, slow paths and sites.

  void jump(Label& target, std::optional<Cc> condition = std::nullopt) { jumps.emit_jump(*this, target, condition); }
  void within_one_window(FunctionRef<void()> emit) { jumps.within_one_window(*this, emit); }
  // Its samples count for the instruction in hand.
  Label& slow_path(std::function<void()> emit) override;
  // Has `emit` run after the method's blocks, with the same instruction in hand, and then go back to `resume`, which
  // the caller binds.
  Label& detour(Label& resume, std::function<void()> emit);
  // For one that has a site.
  Label& detour_with_frame(Label& resume, std::function<void()> emit);
  void record_site(uint32_t return_offset) { record_site(return_offset, in_hand_->state); }
  void record_site(uint32_t return_offset, const State* state, TrapReason reason = TrapReason::None) {
    if (sites_ != nullptr) sites_->note({in_hand_, state, return_offset, reason});
  }
  void annotate(std::string_view text) {
    if (is_annotated) comment(text);
  }

  const Allocation& allocation;
  const FramePlan& frame;
  JumpPlan& jumps;
  ExitPaths exits;
  std::vector<Copy> copies;  // room for emit_all_at_once
  const bool is_annotated;   // somebody reads the disassembly

 private:
  SiteRecorder* const sites_;
  const Instruction* in_hand_ = nullptr;
  std::vector<Place> places_;  // by value; kInMemory but for its operands
};

}  // namespace minispot::lir
