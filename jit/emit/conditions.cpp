// Tests, and what depends on their flags: conditional jumps, 0-or-1 values and selects.
#include "base/address_space.h"
#include "base/check.h"
#include "jit/emit/instructions.h"
#include "runtime/classes/class.h"
#include "x64/type_checks.h"

namespace minispot::lir {
namespace {

// In the order of Condition.
constexpr Cc kIntegerConditions[] = {Cc::Equal,   Cc::NotEqual, Cc::Less,         Cc::GreaterOrEqual, Cc::LessOrEqual,
                                     Cc::Greater, Cc::Below,    Cc::AboveOrEqual, Cc::BelowOrEqual,   Cc::Above};

// `ucomisd` reports an unordered pair as both below and equal.
Cc emit_float_comparison(Emitter& masm, const Instruction& comparison) {
  Value left = comparison.input(0);
  Value right = comparison.input(1);
  if (is_equality(comparison.condition)) {
    SimdForm equal = left->type == Type::Float ? SIMD_FORM(cmpeqss) : SIMD_FORM(cmpeqsd);
    if (!masm.cpu.avx) masm.movaps(kFloatScratch, masm.xmm(left));
    masm.simd(equal, kFloatScratch, masm.cpu.avx ? masm.xmm(left) : kFloatScratch, masm.operand(right));
    AVX_OR_SSE(movd, kScratch.cvt32(), kFloatScratch);
    masm.test(kScratch.cvt32(), kScratch.cvt32());
    return comparison.condition == Condition::Equal ? Cc::NotEqual : Cc::Equal;
  }
  masm.compare_floats(masm.xmm(left), masm.operand(right), left->type);
  switch (comparison.condition) {
    case Condition::Greater: return Cc::Above;
    case Condition::GreaterEqual: return Cc::AboveOrEqual;
    case Condition::UnorderedOrLess: return Cc::Below;
    case Condition::UnorderedOrLessEqual: return Cc::BelowOrEqual;
    default: UNREACHABLE();
  }
}

// A comparison of memory with an immediate does not fuse with its jump, so a load of its own is quicker.
Xbyak::Reg in_register(Emitter& masm, const Xbyak::Operand& operand) {
  if (!operand.isMEM()) return operand.getReg();
  const Xbyak::Reg loaded = operand.isBit(64) ? Xbyak::Reg(kScratch) : Xbyak::Reg(kScratch.cvt32());
  operand.isBit(8) ? masm.movzx(loaded, operand) : masm.mov(loaded, operand);
  return loaded;
}

void compare_with(Emitter& masm, const Xbyak::Operand& operand, uint32_t immediate) {
  const Xbyak::Reg left = in_register(masm, operand);
  immediate == 0 ? masm.test(left, left) : masm.cmp(left, immediate);
}

void compare_integers(Emitter& masm, Value left, Value right) {
  if (!right->is_immediate()) return masm.cmp(masm.gpr(left), masm.operand(right));
  compare_with(masm, masm.operand(left), static_cast<uint32_t>(right->immediate));
}

Cc emit_flags(Emitter& masm, const Instruction& question) {
  Value left = question.input(0);
  Value right = question.input(1);
  if (is_floating(left->type)) return emit_float_comparison(masm, question);
  if (question.is(Op::Overflows)) {
    masm.load(kScratch, left);
    question.inner == Op::Mul ? masm.imul(scratch(left->type), masm.operand(right))
                              : apply(masm, question.inner, scratch(left->type), right);
    return question.condition == Condition::NotEqual ? Cc::Overflow : Cc::NoOverflow;
  }
  if (question.is(Op::Compare)) {
    bool asks_for_zero = right->is_constant(0) && is_equality(question.condition);
    if (!asks_for_zero || !masm.has_flags_of(left)) compare_integers(masm, left, right);
  } else if (right->is_immediate()) {
    masm.test(in_register(masm, masm.operand(left)), static_cast<uint32_t>(right->immediate));
  } else {
    masm.test(masm.operand(right), masm.gpr(left));
  }
  return kIntegerConditions[static_cast<int>(question.condition)];
}

void jump_on_subtype(Emitter& masm, const Instruction& test, bool holds, Label& target) {
  Reg64 klass = masm.gpr64(test.input(0));
  Value super = test.input(1);
  bool jumps_if_subtype = holds == (test.condition == Condition::NotEqual);
  if (super->is(Op::Constant)) {
    const Class& known = *super->pointer<Class>();
    return jumps_if_subtype ? jump_if_subtype(masm, klass, known, target)
                            : jump_unless_subtype(masm, klass, known, target);
  }
  if (!jumps_if_subtype) return jump_unless_subtype(masm, klass, masm.gpr64(super), target);
  Label unrelated;
  jump_unless_subtype(masm, klass, masm.gpr64(super), unrelated);
  masm.jump(target);
  masm.L(unrelated);
}

void jump_on_float_equality(Emitter& masm, const Instruction& test, bool holds, Label& target) {
  masm.compare_floats(masm.xmm(test.input(0)), masm.operand(test.input(1)), test.input(0)->type);
  if (holds != (test.condition == Condition::Equal)) {
    masm.jump(target, Cc::NotEqual);
    return masm.jump(target, Cc::Parity);
  }
  Label unordered;
  masm.jp(unordered, masm.T_SHORT);
  masm.jump(target, Cc::Equal);
  masm.L(unordered);
}

}  // namespace

Cc emit_test(Emitter& masm, Value holds) {
  if (holds->folded) return emit_flags(masm, *holds);
  compare_with(masm, masm.operand(holds), 0);
  return Cc::NotEqual;
}

void jump_if_holds(Emitter& masm, Value test, bool holds, Label& target) {
  if (test->folded && test->is(Op::IsSubtype)) return jump_on_subtype(masm, *test, holds, target);
  bool equates_floats = test->folded && is_floating(test->input(0)->type) && is_equality(test->condition);
  if (equates_floats) return jump_on_float_equality(masm, *test, holds, target);
  Cc condition = emit_test(masm, test);
  masm.jump(target, holds ? condition : minispot::negate(condition));
}

// A cast that has passed before usually passes by its first comparison, so the rest of it goes out of line.
void emit_guard(Emitter& masm, const Instruction& guard) {
  Value test = guard.input(0);
  Label& exit = masm.exits.label_for(masm, guard);
  bool is_cast = test->folded && test->is(Op::IsSubtype) && test->condition == Condition::Equal;
  if (!is_cast) return jump_if_holds(masm, test, true, exit);
  Value super = test->input(1);
  if (super->is(Op::Constant)) {
    const Class& known = *super->pointer<Class>();
    if (known.is_leaf_type() || known.is_primary_supertype()) return jump_if_holds(masm, test, true, exit);
    compare_with(masm, dword[masm.gpr64(test->input(0)) + known.super_check_offset], low_address(&known));
  } else {
    masm.mov(kScratch.cvt32(), dword[masm.gpr64(super) + offsetof(Class, super_check_offset)]);
    masm.cmp(dword[masm.gpr64(test->input(0)) + kScratch], masm.gpr(super).cvt32());
  }
  Label& passed = masm.new_label();
  masm.jne(masm.detour(passed, [&masm, test, &exit] { jump_if_holds(masm, test, true, exit); }));
  masm.L(passed);
}

void emit_test_value(Emitter& masm, const Instruction& test) {
  auto is_in_result = [&](const Operand& operand) { return operand.place == masm.step().result; };
  if (std::ranges::any_of(masm.step().operands, is_in_result))
    return masm.set_if(emit_flags(masm, test), masm.result_gpr());
  // Writing the low byte would otherwise wait for the register's last value.
  masm.xor_(masm.result_gpr(), masm.result_gpr());
  if (!test.is(Op::IsSubtype)) return masm.set_low_byte_if(emit_flags(masm, test), masm.result_gpr());
  Label& done = masm.new_label();
  jump_on_subtype(masm, test, false, done);
  masm.mov(masm.result_gpr(), 1);
  masm.L(done);
}

void emit_three_way_comparison(Emitter& masm, const Instruction& comparison) {
  Value left = comparison.input(0);
  Value right = comparison.input(1);
  Xbyak::Reg result = masm.result_gpr();
  bool is_float = is_floating(left->type);
  is_float ? masm.compare_floats(masm.xmm(left), masm.operand(right), left->type) : compare_integers(masm, left, right);
  masm.set_if(is_float ? Cc::Above : Cc::Greater, result);
  masm.mov(kScratch.cvt32(), -1);
  masm.move_if(is_float ? Cc::Below : Cc::Less, result, kScratch.cvt32());
  if (is_float && comparison.immediate > 0) {
    masm.mov(kScratch.cvt32(), 1);
    masm.move_if(Cc::Parity, result, kScratch.cvt32());
  }
}

void emit_select(Emitter& masm, const Instruction& select) {
  Value chosen = select.input(1);
  Value otherwise = select.input(2);
  Cc condition = emit_test(masm, select.input(0));
  Spot result = Spot::in(masm.step().result);
  if (masm.spot_of(chosen) == result || (!masm.is_in_register(chosen) && masm.spot_of(otherwise) != result)) {
    std::swap(chosen, otherwise);
    condition = minispot::negate(condition);
  }
  masm.flags_are_live = true;
  emit_copy(masm, {masm.spot_of(otherwise), result, select.type});
  if (lives_in_xmm(select.type)) {
    Label done;
    masm.jump_if(minispot::negate(condition), done, masm.T_SHORT);
    emit_copy(masm, {masm.spot_of(chosen), result, select.type});
    masm.L(done);
  } else if (masm.spot_of(chosen).kind == Spot::Kind::Constant) {
    masm.load(kScratch, chosen);
    masm.move_if(condition, masm.result_gpr(), scratch(select.type));
  } else {
    masm.move_if(condition, masm.result_gpr(), masm.operand(chosen));
  }
  masm.flags_are_live = false;
}

}  // namespace minispot::lir
