#include "c1/folder.h"

#include <optional>

#include "jit/constant_division.h"

namespace minispot::c1 {
namespace {

bool is_integer_constant(Value value) { return value->is(Op::Constant) && !lir::is_floating(value->type); }
int bits_in(Type type) { return type == Type::Long ? 64 : 32; }

// The caller cuts an int's result to 32 bits.
std::optional<int64_t> evaluate(Op op, Type type, int64_t left, int64_t right) {
  const auto a = static_cast<uint64_t>(left);
  const auto b = static_cast<uint64_t>(right);
  const int count = static_cast<int>(right) & (bits_in(type) - 1);
  switch (op) {
    case Op::Add: return a + b;
    case Op::Sub: return a - b;
    case Op::Mul: return a * b;
    case Op::And: return a & b;
    case Op::Or: return a | b;
    case Op::Xor: return a ^ b;
    case Op::Shl: return a << count;
    case Op::Shr: return left >> count;
    case Op::UnsignedShr: return (type == Type::Long ? a : static_cast<uint32_t>(a)) >> count;
    case Op::Div: return right > 0 ? std::optional(left / right) : std::nullopt;
    case Op::Rem: return right > 0 ? std::optional(left % right) : std::nullopt;
    default: return std::nullopt;
  }
}

bool holds(Condition condition, int64_t left, int64_t right) {
  switch (condition) {
    case Condition::Equal: return left == right;
    case Condition::Less: return left < right;
    case Condition::LessEqual: return left <= right;
    case Condition::Below: return static_cast<uint64_t>(left) < static_cast<uint64_t>(right);
    case Condition::BelowEqual: return static_cast<uint64_t>(left) <= static_cast<uint64_t>(right);
    default: return !holds(lir::negate(condition, Type::Long), left, right);
  }
}

int32_t narrowed(BasicType type, int64_t value) {
  if (type == BasicType::Byte) return static_cast<int8_t>(value);
  return type == BasicType::Char ? static_cast<uint16_t>(value) : static_cast<int16_t>(value);
}

}  // namespace

bool is_boolean(Value value) {
  if (value->is(Op::Load)) return value->element == BasicType::Boolean;
  return value->is_test() || value->is_constant(0) || value->is_constant(1);
}

Value Folder::constant(Type type, int64_t bits) {
  if (!lir::is_64_bit(type)) bits = static_cast<int32_t>(bits);
  const Key key{.op = Op::Constant, .variant = static_cast<uint8_t>(type), .second = bits};
  return table_.find_or_add(key, [&] { return lir_.constant(type, bits); });
}

Value Folder::object(const Ref* slot) {
  const Key key{.op = Op::ObjectConstant, .first = slot};
  return table_.find_or_add(key, [&] { return lir_.object_constant(slot); });
}

template <typename Make>
Value Folder::shared(Op op, Value first, Value second, uint8_t variant, Make make) {
  const Key key{op, variant, table_.version_of(Partition::Registers), first, Key::operand(second)};
  return table_.find_or_add(key, make);
}

Value Folder::binary(Op op, Value left, Value right) {
  if (lir::has_any(op, lir::Commutes) && is_integer_constant(left)) std::swap(left, right);
  if (is_integer_constant(right)) {
    if (Value simpler = simplify(op, left, right->immediate)) return simpler;
  }
  return shared(op, left, right, 0, [&] { return lir_.binary(op, left, right); });
}

Value Folder::simplify(Op op, Value left, int64_t right) {
  if (left->is(Op::Constant)) {
    if (const auto result = evaluate(op, left->type, left->immediate, right)) return constant(left->type, *result);
  }
  switch (op) {
    case Op::Add:
    case Op::Sub:
    case Op::Or:
    case Op::Xor:
    case Op::Shl:
    case Op::Shr:
    case Op::UnsignedShr: return right == 0 ? left : nullptr;
    case Op::Mul: return right == 1 ? left : nullptr;
    case Op::And: return right == -1 ? left : nullptr;
    case Op::Div:
    case Op::Rem: return divide_by_constant(op, left, right);
    default: return nullptr;
  }
}

// Null if the divisor is not positive.
Value Folder::divide_by_constant(Op op, Value dividend, int64_t divisor) {
  if (divisor <= 0) return nullptr;
  if (divisor == 1) return op == Op::Div ? dividend : constant(dividend->type, 0);
  ConstantDivision division(*this, dividend->type, dividend, divisor);
  return op == Op::Div ? division.quotient() : division.remainder();
}

Value Folder::negate(Value input) {
  if (is_integer_constant(input)) return binary(Op::Sub, constant(input->type, 0), input);
  return lir_.unary(Op::Neg, input);
}

Value Folder::convert(Type to, Value input) {
  if (is_integer_constant(input)) {
    if (to == Type::Float) return lir_.float_constant(static_cast<float>(input->immediate));
    if (to == Type::Double) return lir_.double_constant(static_cast<double>(input->immediate));
    return constant(to, input->immediate);
  }
  return shared(Op::Convert, input, nullptr, static_cast<uint8_t>(to), [&] { return lir_.convert(to, input); });
}

Value Folder::narrow(BasicType type, Value input) {
  if (!is_subword(type) || is_boolean(input)) return input;
  if (type == BasicType::Boolean) return binary(Op::And, input, int_constant(1));
  if (input->is(Op::Constant)) return int_constant(narrowed(type, input->immediate));
  const bool is_narrow = (input->is(Op::Load) || input->is(Op::Narrow)) && input->element == type;
  return is_narrow ? input : lir_.narrow(type, input);
}

Value Folder::compare(Condition condition, Value left, Value right) {
  if (is_integer_constant(left) && is_integer_constant(right)) {
    return int_constant(holds(condition, left->immediate, right->immediate));
  }
  if (left == right && !lir::is_floating(left->type)) return int_constant(holds(condition, 0, 0));
  return lir_.compare(condition, left, right);
}

Value Folder::class_of(Value object) {
  return load(BasicType::Int, {object, Object::kClassOffset}, Partition::Registers);
}

Value Folder::length_of(Value array) {
  if (array->is(Op::NewArray)) return array->input(0);
  return load(BasicType::Int, {array, Array::kLengthOffset}, Partition::Registers);
}

lir::Address Folder::element_address(Value array, Value index, BasicType element) {
  const auto size = static_cast<uint8_t>(size_of(element));
  if (size != 1 && !index->is(Op::Constant)) {
    array = shared(Op::Decode, array, nullptr, 0, [&] { return lir_.decode(array); });
  }
  return {array, Array::kElementsOffset, index, size};
}

// An element is told by its index, and anything else by its offset.
Key Folder::key_of_load(BasicType type, const lir::Address& address, Partition partition) const {
  return {Op::Load, static_cast<uint8_t>(type), table_.version_of(partition), address.base,
          address.index != nullptr ? Key::operand(address.index) : address.displacement};
}

Value Folder::load(BasicType type, const lir::Address& address, Partition partition) {
  return table_.find_or_add(key_of_load(type, address, partition), [&] { return lir_.load(type, address); });
}

void Folder::store(BasicType type, const lir::Address& address, Partition partition, Value value) {
  lir_.store(type, address, value);
  table_.note_write(partition);
  // A reference is loaded again, because its place gives it a class that holds on this path alone.
  if (!is_subword(type) && type != BasicType::Reference) table_.add(key_of_load(type, address, partition), value);
}

Value Folder::load_in_order(BasicType type, const lir::Address& address) {
  Value value = lir_.load(type, address);
  lir_.compiler_fence();
  table_.note_any_write();
  return value;
}

}  // namespace minispot::c1
