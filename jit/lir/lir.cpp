#include "jit/lir/lir.h"

#include "base/check.h"
#include "jit/lir/operands.h"
#include "x64/runtime_entries.h"

namespace minispot::lir {

Condition negate(Condition condition, Type type) {
  using enum Condition;
  if (is_floating(type)) {
    switch (condition) {
      case Less: return UnorderedOrGreaterEqual;
      case LessEqual: return UnorderedOrGreater;
      case Greater: return UnorderedOrLessEqual;
      case GreaterEqual: return UnorderedOrLess;
      case UnorderedOrLess: return GreaterEqual;
      case UnorderedOrLessEqual: return Greater;
      case UnorderedOrGreater: return LessEqual;
      case UnorderedOrGreaterEqual: return Less;
      default: break;
    }
  }
  return static_cast<Condition>(static_cast<int>(condition) ^ 1);
}

Condition mirror(Condition condition) {
  using enum Condition;
  switch (condition) {
    case Less: return Greater;
    case Greater: return Less;
    case LessEqual: return GreaterEqual;
    case GreaterEqual: return LessEqual;
    case Below: return Above;
    case Above: return Below;
    case BelowEqual: return AboveEqual;
    case AboveEqual: return BelowEqual;
    case UnorderedOrLess: return UnorderedOrGreater;
    case UnorderedOrGreater: return UnorderedOrLess;
    case UnorderedOrLessEqual: return UnorderedOrGreaterEqual;
    case UnorderedOrGreaterEqual: return UnorderedOrLessEqual;
    default: return condition;
  }
}

RuntimeFunction thrower_of(Fault fault) {
  switch (fault) {
    case Fault::NullPointer: return entries::throw_null_pointer;
    case Fault::DivideByZero: return entries::throw_division_by_zero;
    case Fault::IndexOutOfBounds: return entries::throw_array_index;
    case Fault::ClassCast: return entries::throw_class_cast;
    case Fault::ArrayStore: return entries::throw_array_store;
    case Fault::None: break;
  }
  UNREACHABLE();
}

void Block::append(Instruction* instruction) {
  instruction->block = this;
  instruction->previous = last;
  instruction->next = nullptr;
  (last != nullptr ? last->next : first) = instruction;
  last = instruction;
}

// The instruction keeps its own links, so that a walk can go on from it.
void Block::remove(Instruction* instruction) {
  (instruction->previous != nullptr ? instruction->previous->next : first) = instruction->next;
  (instruction->next != nullptr ? instruction->next->previous : last) = instruction->previous;
}

Instruction* Graph::make(Op op, Type type, std::span<const Value> inputs) {
  return arena.make<Instruction>(
      Instruction{.op = op, .type = type, .id = value_count++, .inputs = arena.copy(inputs)});
}

Instruction* Graph::make_address(Value base, Value index, int scale, int64_t displacement) {
  Instruction* address = make(Op::Address, Type::Void, std::array{base, index});
  address->immediate = displacement;
  address->detail = scale;
  address->folded = true;
  return address;
}

Instruction* Graph::copy(const Instruction& original) {
  Instruction* twin = arena.make<Instruction>(original);
  twin->id = value_count++;
  twin->use_count = 0;
  twin->inputs = arena.copy<Value>(original.inputs);
  twin->block = nullptr;
  return twin;
}

}  // namespace minispot::lir
