// The templates for arithmetic, conversions and comparisons. Each is written once for both sizes of its operands.
#include "interp/templates.h"
#include "x64/runtime_entries.h"

namespace minispot::interp {
namespace {

using Xbyak::Reg32e;

// The left operand of an instruction whose right one is in kTop.
constexpr Reg64 kLeft = to_register(Gpr::Rdx);

class ArithmeticTemplates : public Templates {
 public:
  void generate() {
    for (Top size : {Top::Word, Top::Wide}) {
      size_ = size;
      integer_operations();
      shifts();
      division(Bytecode::idiv);
      division(Bytecode::irem);
      floating_operations();
      floating_comparison(size == Top::Word ? Bytecode::fcmpl : Bytecode::dcmpl, -1);
      floating_comparison(size == Top::Word ? Bytecode::fcmpg : Bytecode::dcmpg, 1);
    }
    lcmp();
    integer_conversions();
    floating_conversions();
    install_templates("interpreter: arithmetic");
  }

 private:
  // The variant for a long follows that for an int, and the variant for a double that for a float.
  Bytecode variant(Bytecode word_op) const { return is_wide() ? word_op + 1 : word_op; }
  bool is_wide() const { return size_ == Top::Wide; }
  Reg32e top() const { return sized(kTop, size_); }

  Reg32e pop_operand(const Reg64& destination) {
    pop_value(destination, size_);
    return sized(destination, size_);
  }

  // ..., left, right -> ..., result, with `right` in kTop
  void binary(Bytecode word_op, FunctionRef<void(const Reg32e& left)> operate) {
    define(variant(word_op), size_, size_, [&] { operate(pop_operand(kLeft)); });
  }

  void integer_operations() {
    binary(Bytecode::iadd, [&](const Reg32e& left) { add(top(), left); });
    binary(Bytecode::imul, [&](const Reg32e& left) { imul(top(), left); });
    binary(Bytecode::iand, [&](const Reg32e& left) { and_(top(), left); });
    binary(Bytecode::ior, [&](const Reg32e& left) { or_(top(), left); });
    binary(Bytecode::ixor, [&](const Reg32e& left) { xor_(top(), left); });
    binary(Bytecode::isub, [&](const Reg32e& left) {
      sub(left, top());
      mov(top(), left);
    });
    define(variant(Bytecode::ineg), size_, size_, [&] { neg(top()); });
  }

  // ..., value, count -> ..., result. The processor masks the count as Java does.
  void shift(Bytecode word_op, FunctionRef<void()> operate) {
    define(variant(word_op), Top::Word, size_, [&] {
      mov(ecx, kTop32);
      pop_operand(kTop);
      operate();
    });
  }

  void shifts() {
    shift(Bytecode::ishl, [&] { shl(top(), cl); });
    shift(Bytecode::ishr, [&] { sar(top(), cl); });
    shift(Bytecode::iushr, [&] { shr(top(), cl); });
  }

  // ..., dividend, divisor -> ..., result. `idiv` divides rdx:rax, and leaves the remainder in rdx.
  void division(Bytecode word_op) {
    const bool is_remainder = word_op == Bytecode::irem;
    const Reg32e divisor = sized(rcx, size_);
    const Reg32e remainder = sized(rdx, size_);
    Label by_minus_one;
    begin(variant(word_op), size_);
    mov(divisor, top());
    pop_operand(kTop);
    test(divisor, divisor);
    jump_to(Cc::Equal, shared_code.throw_division_by_zero);
    cmp(divisor, -1);
    je(by_minus_one, T_SHORT);
    is_wide() ? cqo() : cdq();
    idiv(divisor);
    if (is_remainder) mov(top(), remainder);
    next(size_);

    // The processor would fault on MIN_VALUE / -1.
    L(by_minus_one);
    is_remainder ? xor_(kTop32, kTop32) : neg(top());
    next(size_);
  }

  void to_float_register(const Xmm& destination, const Reg64& bits, Top size) {
    size == Top::Wide ? movq(destination, bits) : movd(destination, bits.cvt32());
  }
  void result_from_float_register(Top size) { size == Top::Wide ? movq(kTop, xmm0) : movd(kTop32, xmm0); }

  // Leaves the left operand in xmm0, and the right one in xmm1.
  void pop_floating_operands() {
    to_float_register(xmm1, kTop, size_);
    pop_operand(kLeft);
    to_float_register(xmm0, kLeft, size_);
  }

  void floating_binary(Bytecode word_op, FunctionRef<void()> operate) {
    define(variant(word_op), size_, size_, [&] {
      pop_floating_operands();
      operate();
      result_from_float_register(size_);
    });
  }

  void floating_operations() {
    floating_binary(Bytecode::fadd, [&] { is_wide() ? addsd(xmm0, xmm1) : addss(xmm0, xmm1); });
    floating_binary(Bytecode::fsub, [&] { is_wide() ? subsd(xmm0, xmm1) : subss(xmm0, xmm1); });
    floating_binary(Bytecode::fmul, [&] { is_wide() ? mulsd(xmm0, xmm1) : mulss(xmm0, xmm1); });
    floating_binary(Bytecode::fdiv, [&] { is_wide() ? divsd(xmm0, xmm1) : divss(xmm0, xmm1); });
    floating_binary(Bytecode::frem, [&] {
      const Reg64 stack_top = rbx;  // It survives the call.
      mov(stack_top, rsp);
      and_(rsp, -kStackAlignment);
      is_wide() ? call_leaf(entries::double_remainder) : call_leaf(entries::float_remainder);
      mov(rsp, stack_top);
    });
    define(variant(Bytecode::fneg), size_, size_, [&] { btc(top(), top().getBit() - 1); });
  }

  // ..., left, right -> ..., -1, 0 or 1
  void floating_comparison(Bytecode op, int if_unordered) {
    define(op, size_, Top::Word, [&] {
      pop_floating_operands();
      // An unordered comparison looks like "below", so the operands are swapped to make it count as greater.
      const Xmm first = if_unordered < 0 ? xmm0 : xmm1;
      const Xmm second = if_unordered < 0 ? xmm1 : xmm0;
      xor_(kTop32, kTop32);
      is_wide() ? ucomisd(first, second) : ucomiss(first, second);
      seta(kTop.cvt8());
      sbb(kTop32, 0);  // above - below
      if (if_unordered > 0) neg(kTop32);
    });
  }

  void lcmp() {
    const Xbyak::Reg8 is_greater = al;
    const Xbyak::Reg8 is_less = dl;
    define(Bytecode::lcmp, Top::Wide, Top::Word, [&] {
      pop_value(kLeft, Top::Wide);
      cmp(kLeft, kTop);
      setg(is_greater);
      setl(is_less);
      sub(is_greater, is_less);
      movsx(kTop32, is_greater);
    });
  }

  void integer_conversions() {
    define(Bytecode::i2l, Top::Word, Top::Wide, [&] { movsxd(kTop, kTop32); });
    define(Bytecode::l2i, Top::Wide, Top::Word, [&] { mov(kTop32, kTop32); });
    define(Bytecode::i2b, Top::Word, Top::Word, [&] { movsx(kTop32, kTop.cvt8()); });
    define(Bytecode::i2c, Top::Word, Top::Word, [&] { movzx(kTop32, kTop.cvt16()); });
    define(Bytecode::i2s, Top::Word, Top::Word, [&] { movsx(kTop32, kTop.cvt16()); });
  }

  void integer_to_floating(Bytecode op, Top from, Top to) {
    define(op, from, to, [&] {
      xorps(xmm0, xmm0);  // The conversion would wait for the register's last value.
      to == Top::Wide ? cvtsi2sd(xmm0, sized(kTop, from)) : cvtsi2ss(xmm0, sized(kTop, from));
      result_from_float_register(to);
    });
  }

  void floating_to_integer(Bytecode op, Top from, Top to) {
    const Reg32e result = sized(kTop, to);
    Label out_of_range;
    Label done;
    begin(op, from);
    to_float_register(xmm0, kTop, from);
    from == Top::Wide ? cvttsd2si(result, xmm0) : cvttss2si(result, xmm0);
    cmp(result, 1);  // Only MIN_VALUE overflows.
    jo(out_of_range, T_SHORT);
    L(done);
    next(to);

    // The processor gives MIN_VALUE, which is right only for a negative number.
    L(out_of_range);
    xorps(xmm1, xmm1);
    from == Top::Wide ? ucomisd(xmm1, xmm0) : ucomiss(xmm1, xmm0);
    ja(done);
    not_(result);  // MAX_VALUE
    jnp(done);
    xor_(kTop32, kTop32);  // for NaN
    jmp(done);
  }

  void floating_conversions() {
    integer_to_floating(Bytecode::i2f, Top::Word, Top::Word);
    integer_to_floating(Bytecode::i2d, Top::Word, Top::Wide);
    integer_to_floating(Bytecode::l2f, Top::Wide, Top::Word);
    integer_to_floating(Bytecode::l2d, Top::Wide, Top::Wide);
    floating_to_integer(Bytecode::f2i, Top::Word, Top::Word);
    floating_to_integer(Bytecode::f2l, Top::Word, Top::Wide);
    floating_to_integer(Bytecode::d2i, Top::Wide, Top::Word);
    floating_to_integer(Bytecode::d2l, Top::Wide, Top::Wide);
    define(Bytecode::f2d, Top::Word, Top::Wide, [&] {
      movd(xmm0, kTop32);
      cvtss2sd(xmm0, xmm0);
      movq(kTop, xmm0);
    });
    define(Bytecode::d2f, Top::Wide, Top::Word, [&] {
      movq(xmm0, kTop);
      cvtsd2ss(xmm0, xmm0);
      movd(kTop32, xmm0);
    });
  }

  Top size_ = Top::Word;
};

}  // namespace

void generate_arithmetic_templates() { ArithmeticTemplates().generate(); }

}  // namespace minispot::interp
