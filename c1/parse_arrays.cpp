// Array lengths, loads and stores, with their checks.
#include "c1/parser.h"
#include "runtime/classes/loading.h"

namespace minispot::c1 {
namespace {

using lir::Address;
using lir::Exit;
using lir::Fault;

Partition partition_of_elements(BasicType element) {
  return element == BasicType::Reference ? Partition::ReferenceElements : Partition::PrimitiveElements;
}

}  // namespace

Value Parser::checked_length(Value array) {
  if (array->is(Op::ObjectConstant) && facts_.class_of(array)->is_array()) {
    return fold_.int_constant(compilation_.heap.array_length(facts_.object_of(array)));
  }
  check_null(array);
  return fold_.length_of(array);
}

Address Parser::checked_element(Value array, Value index, BasicType element) {
  const Key in_range{.op = Op::Guard, .first = array, .second = Key::operand(index)};
  if (table_.find(in_range) == nullptr) {
    Value length = checked_length(array);
    fail_if(fold_.compare(Condition::AboveEqual, index, length), Exit::raise(Fault::IndexOutOfBounds, index, length));
    table_.add(in_range, index);
  }
  return fold_.element_address(array, index, element);
}

// Null unless it is a reference that will not change. Variable handles find their methods so.
Value Parser::stable_element(Value array, Value index) {
  if (!array->is(Op::ObjectConstant) || !index->is(Op::Constant) || !facts_.is_stable(array)) return nullptr;
  HeapView& heap = compilation_.heap;
  const ObjectConstant object = facts_.object_of(array);
  if (heap.class_of(object).kind != ShapeKind::RefArray) return nullptr;
  if (index->immediate < 0 || index->immediate >= heap.array_length(object)) return nullptr;
  const int64_t offset = Array::kElementsOffset + (index->immediate << RefArray::kElementShift);
  const Constant element = heap.read(object, offset, BasicType::Reference);
  return element.is_zero() ? nullptr : value_of(element);
}

void Parser::parse_array_load(BasicType element) {
  Value index = pop_int();
  Value array = pop_reference();
  if (Value constant = stable_element(array, index)) return push(constant);
  Value value = fold_.load(element, checked_element(array, index, element), partition_of_elements(element));
  push(facts_.note_source(value, {.array = array}));
}

void Parser::parse_array_store(BasicType element) {
  Value value = pop(element);
  Value index = pop_int();
  Value array = pop_reference();
  const Address address = checked_element(array, index, element);
  if (element == BasicType::Byte) value = narrow_for_byte_array(array, value);
  if (element == BasicType::Reference) check_array_store(array, value);
  fold_.store(element, address, partition_of_elements(element), value);
}

// bastore serves boolean arrays too, which keep only the lowest bit.
Value Parser::narrow_for_byte_array(Value array, Value value) {
  const Class* booleans = primitive_array_class(BasicType::Boolean);
  const Class* known = is_boolean(value) ? nullptr : facts_.exact_class_of(array);
  if (is_boolean(value) || (known != nullptr && known != booleans)) return value;
  Value lowest_bit = fold_.narrow(BasicType::Boolean, value);
  if (known == booleans) return lowest_bit;
  return lir_.select(lir_.compare(Condition::Equal, fold_.class_of(array), fold_.metadata(booleans)), lowest_bit,
                     value);
}

void Parser::check_array_store(Value array, Value value) {
  profile_type(value);
  const Class* exact = facts_.exact_class_of(array);
  const Class* element = exact != nullptr && exact->is_array() ? exact->element : nullptr;
  if (element != nullptr && facts_.is_null_or_instance(value, *element)) return;
  unless_null(value, nullptr, [&] {
    Value wanted = element != nullptr ? fold_.metadata(element)
                                      : lir_.load(BasicType::Int, {fold_.class_of(array), offsetof(Class, element)});
    fail_if(fold_.is_zero(is_subtype(value, wanted)), Exit::raise(Fault::ArrayStore, value));
    return nullptr;
  });
}

}  // namespace minispot::c1
