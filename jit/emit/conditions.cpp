// Tests, and what depends on their flags: conditional jumps, 0-or-1 values and selects.
#include <functional>

#include "base/address_space.h"
#include "base/check.h"
#include "jit/emit/emitter.h"
#include "runtime/classes/class.h"
#include "x64/type_checks.h"

namespace minispot::lir {
namespace {

using Code = Xbyak::CodeGenerator;

// In the order of Condition.
constexpr Cc kIntegerConditions[] = {Cc::Equal,   Cc::NotEqual, Cc::Less,         Cc::GreaterOrEqual, Cc::LessOrEqual,
                                     Cc::Greater, Cc::Below,    Cc::AboveOrEqual, Cc::BelowOrEqual,   Cc::Above};

// These two are in the order of Cc.
constexpr void (Code::*kSetIf[])(const Xbyak::Operand&) = {
    &Code::seto, &Code::setno, &Code::setb, &Code::setae, &Code::sete, &Code::setne, &Code::setbe, &Code::seta,
    &Code::sets, &Code::setns, &Code::setp, &Code::setnp, &Code::setl, &Code::setge, &Code::setle, &Code::setg};
constexpr void (Code::*kMoveIf[])(const Xbyak::Reg&, const Xbyak::Operand&) = {
    &Code::cmovo, &Code::cmovno, &Code::cmovb, &Code::cmovae, &Code::cmove, &Code::cmovne, &Code::cmovbe, &Code::cmova,
    &Code::cmovs, &Code::cmovns, &Code::cmovp, &Code::cmovnp, &Code::cmovl, &Code::cmovge, &Code::cmovle, &Code::cmovg};

}  // namespace

void Emitter::set_low_byte_if(Cc condition, const Xbyak::Reg& destination) {
  std::invoke(kSetIf[static_cast<int>(condition)], this, destination.cvt8());
}

void Emitter::set_if(Cc condition, const Xbyak::Reg& destination) {
  set_low_byte_if(condition, destination);
  movzx(destination.cvt32(), destination.cvt8());
}

void Emitter::move_if(Cc condition, const Xbyak::Reg& destination, const Xbyak::Operand& source) {
  std::invoke(kMoveIf[static_cast<int>(condition)], this, destination, source);
}

Cc Emitter::emit_test(Value holds) {
  if (holds->folded) return emit_flags(*holds);
  is_in_register(holds) ? test(gpr(holds), gpr(holds)) : cmp(operand(holds), 0);
  return Cc::NotEqual;
}

void Emitter::compare_integers(Value left, Value right) {
  if (!right->is_immediate()) return cmp(gpr(left), operand(right));
  if (right->immediate == 0 && is_in_register(left)) return test(gpr(left), gpr(left));
  cmp(operand(left), static_cast<uint32_t>(right->immediate));
}

Cc Emitter::emit_flags(const Instruction& question) {
  Value left = question.input(0);
  Value right = question.input(1);
  if (is_floating(left->type)) return emit_float_comparison(question);
  if (question.is(Op::Overflows)) {
    load(kScratch, left);
    question.inner == Op::Mul ? imul(scratch(left->type), operand(right))
                              : apply(question.inner, scratch(left->type), right);
    return question.condition == Condition::NotEqual ? Cc::Overflow : Cc::NoOverflow;
  }
  if (question.is(Op::Compare)) {
    bool asks_for_zero = right->is_constant(0) && is_equality(question.condition);
    bool flags_are_set = flags_source_.instruction == left && flags_source_.end_offset == offset();
    if (!asks_for_zero || !flags_are_set) compare_integers(left, right);
  } else if (right->is_immediate()) {
    test(operand(left), static_cast<uint32_t>(right->immediate));
  } else {
    test(operand(right), gpr(left));
  }
  return kIntegerConditions[static_cast<int>(question.condition)];
}

// `ucomisd` reports an unordered pair as both below and equal.
Cc Emitter::emit_float_comparison(const Instruction& comparison) {
  Value left = comparison.input(0);
  Value right = comparison.input(1);
  if (is_equality(comparison.condition)) {
    SimdForm equal = left->type == Type::Float ? SIMD_FORM(cmpeqss) : SIMD_FORM(cmpeqsd);
    if (!cpu_.avx) movaps(kFloatScratch, xmm(left));
    simd(equal, kFloatScratch, cpu_.avx ? xmm(left) : kFloatScratch, operand(right));
    AVX_OR_SSE(movd, kScratch.cvt32(), kFloatScratch);
    test(kScratch.cvt32(), kScratch.cvt32());
    return comparison.condition == Condition::Equal ? Cc::NotEqual : Cc::Equal;
  }
  compare_floats(xmm(left), operand(right), left->type);
  switch (comparison.condition) {
    case Condition::Greater: return Cc::Above;
    case Condition::GreaterEqual: return Cc::AboveOrEqual;
    case Condition::UnorderedOrLess: return Cc::Below;
    case Condition::UnorderedOrLessEqual: return Cc::BelowOrEqual;
    default: UNREACHABLE();
  }
}

void Emitter::jump_if_holds(Value test, bool holds, Label& target) {
  if (test->folded && test->is(Op::IsSubtype)) return jump_on_subtype(*test, holds, target);
  bool equates_floats = test->folded && is_floating(test->input(0)->type) && is_equality(test->condition);
  if (equates_floats) return jump_on_float_equality(*test, holds, target);
  Cc condition = emit_test(test);
  jump(target, holds ? condition : minispot::negate(condition));
}

void Emitter::jump_on_float_equality(const Instruction& test, bool holds, Label& target) {
  compare_floats(xmm(test.input(0)), operand(test.input(1)), test.input(0)->type);
  if (holds != (test.condition == Condition::Equal)) {
    jump(target, Cc::NotEqual);
    return jump(target, Cc::Parity);
  }
  Label unordered;
  jp(unordered, T_SHORT);
  jump(target, Cc::Equal);
  L(unordered);
}

// A cast that has passed before usually passes by its first comparison, so the rest of it goes out of line.
void Emitter::emit_guard(const Instruction& guard) {
  Value test = guard.input(0);
  Label& exit = exit_of(guard);
  bool is_cast = test->folded && test->is(Op::IsSubtype) && test->condition == Condition::Equal;
  if (!is_cast) return jump_if_holds(test, true, exit);
  Value super = test->input(1);
  if (super->is(Op::Constant)) {
    const Class& known = *super->pointer<Class>();
    if (known.is_leaf_type() || known.is_primary_supertype()) return jump_if_holds(test, true, exit);
    cmp(dword[gpr64(test->input(0)) + known.super_check_offset], low_address(&known));
  } else {
    mov(kScratch.cvt32(), dword[gpr64(super) + offsetof(Class, super_check_offset)]);
    cmp(dword[gpr64(test->input(0)) + kScratch], gpr(super).cvt32());
  }
  Label& passed = new_label();
  jne(detour(passed, [this, test, &exit] { jump_if_holds(test, true, exit); }));
  L(passed);
}

void Emitter::jump_on_subtype(const Instruction& test, bool holds, Label& target) {
  Reg64 klass = gpr64(test.input(0));
  Value super = test.input(1);
  bool jumps_if_subtype = holds == (test.condition == Condition::NotEqual);
  if (super->is(Op::Constant)) {
    const Class& known = *super->pointer<Class>();
    return jumps_if_subtype ? jump_if_subtype(*this, klass, known, target)
                            : jump_unless_subtype(*this, klass, known, target);
  }
  if (!jumps_if_subtype) return jump_unless_subtype(*this, klass, gpr64(super), target);
  Label unrelated;
  jump_unless_subtype(*this, klass, gpr64(super), unrelated);
  jump(target);
  L(unrelated);
}

void Emitter::emit_test_value(const Instruction& test) {
  auto is_in_result = [&](const Operand& operand) { return operand.place == step().result; };
  if (std::ranges::any_of(step().operands, is_in_result)) return set_if(emit_flags(test), result_gpr());
  // Writing the low byte would otherwise wait for the register's last value.
  xor_(result_gpr(), result_gpr());
  if (!test.is(Op::IsSubtype)) return set_low_byte_if(emit_flags(test), result_gpr());
  Label& done = new_label();
  jump_on_subtype(test, false, done);
  mov(result_gpr(), 1);
  L(done);
}

void Emitter::emit_three_way_comparison(const Instruction& comparison) {
  Value left = comparison.input(0);
  Value right = comparison.input(1);
  Xbyak::Reg result = result_gpr();
  bool is_float = is_floating(left->type);
  is_float ? compare_floats(xmm(left), operand(right), left->type) : compare_integers(left, right);
  set_if(is_float ? Cc::Above : Cc::Greater, result);
  mov(kScratch.cvt32(), -1);
  move_if(is_float ? Cc::Below : Cc::Less, result, kScratch.cvt32());
  if (is_float && comparison.immediate > 0) {
    mov(kScratch.cvt32(), 1);
    move_if(Cc::Parity, result, kScratch.cvt32());
  }
}

void Emitter::emit_select(const Instruction& select) {
  Value chosen = select.input(1);
  Value otherwise = select.input(2);
  Cc condition = emit_test(select.input(0));
  Spot result = Spot::in(step().result);
  if (spot_of(chosen) == result || (!is_in_register(chosen) && spot_of(otherwise) != result)) {
    std::swap(chosen, otherwise);
    condition = minispot::negate(condition);
  }
  flags_are_live_ = true;
  copy({spot_of(otherwise), result, select.type});
  if (lives_in_xmm(select.type)) {
    Label done;
    jump_if(minispot::negate(condition), done, T_SHORT);
    copy({spot_of(chosen), result, select.type});
    L(done);
  } else if (spot_of(chosen).kind == Spot::Kind::Constant) {
    load(kScratch, chosen);
    move_if(condition, result_gpr(), scratch(select.type));
  } else {
    move_if(condition, result_gpr(), operand(chosen));
  }
  flags_are_live_ = false;
}

}  // namespace minispot::lir
