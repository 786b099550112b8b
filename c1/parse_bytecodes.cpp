// Decodes an instruction, and handles constants, locals, the stack and arithmetic.
#include "base/check.h"
#include "c1/parser.h"
#include "classfile/stack_shuffle.h"
#include "runtime/classes/boxes.h"
#include "runtime/classes/resolution.h"

namespace minispot::c1 {
namespace {

using enum Bytecode;

bool is_between(Bytecode op, Bytecode first, Bytecode last) { return first <= op && op <= last; }
int distance(Bytecode from, Bytecode to) { return static_cast<int>(to) - static_cast<int>(from); }

// An instruction's effect is written as in "JI>J".
BasicType operand_type(Bytecode op, int position) { return type_of_letter(facts_of(op).effect[position]); }
BasicType result_type(Bytecode op) { return type_of_letter(std::string_view(facts_of(op).effect).back()); }

// iadd to drem come in runs of four types; shifts and bitwise operations in runs of two.
Op operation_of(Bytecode op) {
  constexpr Op kArithmetic[] = {Op::Add, Op::Sub, Op::Mul, Op::Div, Op::Rem};
  constexpr Op kBitwise[] = {Op::Shl, Op::Shr, Op::UnsignedShr, Op::And, Op::Or, Op::Xor};
  return op <= drem ? kArithmetic[distance(iadd, op) / 4] : kBitwise[distance(ishl, op) / 2];
}

}  // namespace

void Parser::parse_instruction() {
  switch (const Bytecode op = at_.general_op()) {
    case nop: return;
    case aconst_null: return push(fold_.null());
    case sipush: return push(fold_.int_constant(at_.int_constant()));
    case lconst_0:
    case lconst_1: return push(fold_.constant(Type::Long, distance(lconst_0, op)));
    case fconst_0:
    case fconst_1:
    case fconst_2: return push(lir_.float_constant(static_cast<float>(distance(fconst_0, op))));
    case dconst_0:
    case dconst_1: return push(lir_.double_constant(distance(dconst_0, op)));
    case ldc: return parse_ldc();
    case iinc: {
      Value& counter = local(at_.local_index());
      counter = fold_.binary(Op::Add, counter, fold_.int_constant(at_.increment()));
      return;
    }
    case goto_: return go_to(*block_->successors.front());
    case tableswitch:
    case lookupswitch: return parse_switch();
    case getstatic: return parse_get(PoolUse::GetStatic);
    case putstatic: return parse_put(PoolUse::PutStatic);
    case getfield: return parse_get(PoolUse::GetField);
    case putfield: return parse_put(PoolUse::PutField);
    case new_: return parse_new();
    case newarray:
    case anewarray: return parse_new_array();
    case multianewarray: return parse_new_multi_array();
    case arraylength: return push(checked_length(pop_reference()));
    case athrow: return parse_throw();
    case checkcast: return parse_checkcast();
    case instanceof: return parse_instanceof();
    case monitorenter: return parse_monitorenter();
    case monitorexit: return parse_monitorexit();
    default: return parse_family(op);
  }
}

void Parser::parse_family(Bytecode op) {
  if (loads_local(op)) return push(local(at_.local_index()));
  if (stores_local(op)) return set_local(at_.local_index(), pop(local_type_of(op)));
  if (is_invoke(op)) return parse_invoke();
  if (is_branch(op)) return parse_conditional(op);
  if (is_return(op)) return parse_return(op);
  if (is_shuffle(op)) return parse_shuffle(op);
  if (is_between(op, iaload, saload)) return parse_array_load(element_type_of(op));
  if (is_between(op, iastore, sastore)) return parse_array_store(element_type_of(op));
  if (is_between(op, ineg, dneg)) return push(fold_.negate(pop(operand_type(op, 0))));
  if (is_between(op, i2l, i2s)) return parse_conversion(op);
  GUARANTEE(is_between(op, iadd, dcmpg));
  parse_arithmetic(op);
}

void Parser::parse_arithmetic(Bytecode op) {
  Value right = pop(operand_type(op, 1));
  Value left = pop(operand_type(op, 0));
  if (op == lcmp && left->is_constant() && right->is_constant()) {
    return push(fold_.int_constant((left->immediate > right->immediate) - (left->immediate < right->immediate)));
  }
  if (op >= lcmp) return push(lir_.three_way_compare(left, right, op == fcmpg || op == dcmpg ? 1 : -1));
  if (can_throw(op)) fail_if(fold_.is_zero(right), lir::Exit::raise(lir::Fault::DivideByZero));
  push(fold_.binary(operation_of(op), left, right));
}

void Parser::parse_conversion(Bytecode op) {
  constexpr BasicType kNarrowTypes[] = {BasicType::Byte, BasicType::Char, BasicType::Short};
  Value input = pop(operand_type(op, 0));
  if (op >= i2b) return push(fold_.narrow(kNarrowTypes[distance(i2b, op)], input));
  push(fold_.convert(lir::type_of(result_type(op)), input));
}

void Parser::parse_shuffle(Bytecode op) {
  const StackShuffle shuffle = shuffle_of(op);
  std::array<Value, StackShuffle::kMaxPopped> popped{};
  frame_.top -= shuffle.popped;
  std::copy_n(frame_.slots.begin() + frame_.top, shuffle.popped, popped.begin());
  for (const char source : shuffle.pushed) frame_.slots[frame_.top++] = popped[source - '0'];
}

Value Parser::value_of(const Constant& constant) {
  if (constant.type != BasicType::Reference) return fold_.constant(lir::type_of(constant.type), constant.bits);
  return constant.is_zero() ? fold_.null() : fold_.object(compilation_.heap.slot_of(constant.object()));
}

void Parser::parse_ldc() {
  Edition& user = *body_.edition;
  const int index = at_.pool_index();
  const PoolTag tag = user.pool().tag(index);
  const bool is_number = tag >= PoolTag::Integer && tag <= PoolTag::Double;
  if (tag == PoolTag::String || tag == PoolTag::Class) {
    const Ref* slot = compilation_.is_portable() ? nullptr : peek_constant(user, index);
    if (slot != nullptr) return push(fold_.object(slot));
  } else if (is_number || !compilation_.is_portable()) {
    if (const auto constant = compilation_.heap.pool_constant(user, index)) return push(value_of(*constant));
  }
  Value object = lir_.load(BasicType::Reference, {linked_word(PoolUse::Constant)});
  if (tag != PoolTag::Dynamic) {
    facts_.note_non_null(object);
    return push(object);
  }
  const BasicType type = member_type();
  push(type == BasicType::Reference ? object : lir_.load(type, {object, box_value_offset(type)}));
}

}  // namespace minispot::c1
