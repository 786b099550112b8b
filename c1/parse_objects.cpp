// Fields, arrays, allocation and type tests.
//
// An instruction that is not linked yet reads its pool cell when it runs, and calls the runtime if that is still empty.
// So code is never patched, and never thrown away for a class that was loaded late.
#include "c1/parser.h"
#include "c1/runtime.h"
#include "classfile/descriptor.h"
#include "runtime/classes/instruction_linking.h"
#include "runtime/classes/loading.h"
#include "runtime/classes/resolution.h"
#include "x64/allocation.h"
#include "x64/runtime_entries.h"

namespace minispot::c1 {
namespace {

using lir::Address;
using lir::Exit;
using lir::Fault;

bool is_static(PoolUse use) { return use == PoolUse::GetStatic || use == PoolUse::PutStatic; }

Key initialized_key(const Class& klass) { return {.op = Op::CallRuntime, .first = &klass}; }

Partition partition_of_elements(BasicType element) {
  return element == BasicType::Reference ? Partition::ReferenceElements : Partition::PrimitiveElements;
}

}  // namespace

Value Parser::linked_word(PoolUse use) {
  return link_if_zero(lir_.load(BasicType::Int, Address::absolute(&method_.holder->pool_cells[at_.pool_index()][use])));
}

Value Parser::link_if_zero(Value word) {
  Block* tested = lir_.current();
  Block* linked = nullptr;
  Value fresh = nullptr;
  rarely(fold_.is_zero(word), [&] {
    fresh = call_runtime(link_instruction, Type::Int, {fold_.metadata(&method_), fold_.int_constant(at_.bci())});
    linked = lir_.current();
  });
  Value phi = lir_.phi(lir_.current(), Type::Int);
  lir_.set_phi_input(phi, tested, word);
  lir_.set_phi_input(phi, linked, fresh);
  return phi;
}

// Also means "is being initialized by this thread".
void Parser::note_initialized(const Class& klass) { table_.add(initialized_key(klass), fold_.metadata(&klass)); }

void Parser::ensure_initialized(Class& klass) {
  if ((klass.is_initialized() && compilation_.may_assume()) || table_.find(initialized_key(klass)) != nullptr) return;
  Value state = lir_.load(BasicType::Byte, Address::absolute(&klass.state));
  Value done = fold_.int_constant(static_cast<int>(ClassState::Initialized));
  rarely(fold_.compare(Condition::NotEqual, state, done), [&] {
    // A static initializer may run long, and should not pay for a call at each access.
    Value initializer = lir_.load(BasicType::Long, Address::absolute(&klass.initializer));
    rarely(fold_.compare(Condition::NotEqual, initializer, lir_.thread()),
           [&] { call_runtime(entries::initialize_class, Type::Void, {fold_.metadata(&klass)}); });
  });
  note_initialized(klass);
}

// `object` is null for a static field.
Value Parser::base_of(Field& field, Value object) {
  if (object == nullptr) {
    ensure_initialized(*field.holder);
    return fold_.object(field.static_base);
  }
  check_null(object);
  return object;
}

Parser::LinkedField Parser::link_field(PoolUse use, Value object) {
  auto masked = [&](Value bits, uint32_t mask) { return lir_.binary(Op::And, bits, fold_.int_constant(mask)); };
  Value word = linked_word(use);
  if (object != nullptr) {
    check_null(object);
    Value offset = lir_.binary(Op::UnsignedShr, word, fold_.int_constant(FieldAccess::kOffsetShift));
    return {{object, 0, offset}, masked(word, FieldAccess::kVolatile)};
  }
  Value mirror = lir_.load(BasicType::Reference, {lir_.load(BasicType::Long, {word, offsetof(Field, static_base)})});
  Value offset = lir_.load(BasicType::Int, {word, offsetof(Field, offset)});
  Value access = lir_.load(BasicType::Char, {word, offsetof(Field, access)});
  return {{mirror, 0, offset}, masked(access, AccessFlags::kVolatile)};
}

void Parser::parse_get(PoolUse use) {
  Value object = is_static(use) ? nullptr : pop_reference();
  Field* field = peek_field(method_, at_.pool_index(), use);
  if (field == nullptr) {
    const BasicType type = type_of_descriptor(method_.holder->pool().member_descriptor(at_.pool_index()));
    return push(load_in_order(type, link_field(use, object).address));
  }
  const bool has_constant_base = object == nullptr || object->is(Op::ObjectConstant);
  if (has_constant_base && compilation_.may_assume() && (field->access.is_final() || field->is_stable())) {
    const ObjectConstant holder = object != nullptr ? facts_.object_of(object) : ObjectConstant{};
    if (const auto constant = compilation_.heap.constant_field(holder, *field)) {
      return push(facts_.note_source(value_of(*constant), {.field = field}));
    }
  }
  const Address address{base_of(*field, object), field->offset};
  Value value = field->access.is_volatile() ? load_in_order(field->type, address)
                                            : fold_.load(field->type, address, partition_of_field(field->offset));
  push(facts_.note_source(value, {.field = field}));
}

// No later access is done before it.
Value Parser::load_in_order(BasicType type, const Address& address) {
  Value value = lir_.load(type, address);
  lir_.compiler_fence();
  table_.note_any_write();
  return value;
}

void Parser::parse_put(PoolUse use) {
  const BasicType type = type_of_descriptor(method_.holder->pool().member_descriptor(at_.pool_index()));
  Value value = pop(type);
  Value object = is_static(use) ? nullptr : pop_reference();
  if (type == BasicType::Boolean) value = fold_.narrow(type, value);
  Field* field = peek_field(method_, at_.pool_index(), use);
  const LinkedField place = field == nullptr ? link_field(use, object)
                                             : LinkedField{{base_of(*field, object), field->offset},
                                                           fold_.int_constant(field->access.is_volatile())};
  if (place.is_volatile->is_constant(0)) {
    fold_.store(type, place.address, partition_of_field(field->offset), value);
  } else {
    lir_.store(type, place.address, value);
    table_.note_any_write();
  }
  if (type == BasicType::Reference && !value->is_constant(0)) lir_.mark_card_of_instance(place.address.base);
  rarely(place.is_volatile, [&] { lir_.full_fence(); });
}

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
  if (element == BasicType::Reference && !value->is_constant(0)) lir_.mark_card(address);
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

void Parser::parse_new() {
  Class* klass = peek_class(*method_.holder, at_.pool_index());
  if (klass == nullptr || !klass->is_linked() || !klass->is_instantiable() || klass->kind == ShapeKind::Mirror) {
    Value object = call_runtime(entries::new_instance, Type::Ref, {linked_word(PoolUse::New)});
    facts_.note_non_null(object);
    return push(object);
  }
  ensure_initialized(*klass);
  push(lir_.new_instance(klass, state_before(), landing_pad()));
}

void Parser::parse_new_array() {
  Value length = pop_int();
  const Class* element = at_.op() == Bytecode::newarray ? primitive_class(at_.array_type())
                                                        : peek_class(*method_.holder, at_.pool_index());
  Class* klass = element != nullptr ? element->array_class.load() : nullptr;
  if (klass != nullptr) return push(lir_.new_array(klass, length, state_before(), landing_pad()));
  Value array = call_runtime(entries::new_array, Type::Ref, {linked_word(PoolUse::ArrayOf), length});
  facts_.note_non_null(array);
  push(array);
}

void Parser::parse_new_multi_array() {
  std::span<Value> lengths = arena_.make_array<Value>(at_.dimensions());
  for (size_t i = lengths.size(); i-- > 0;) lengths[i] = pop_int();
  if (Class* klass = peek_class(*method_.holder, at_.pool_index())) {
    return push(lir_.new_multi_array(klass, lengths, state_before(), landing_pad()));
  }
  // The lengths go in an array, since a runtime call takes few arguments.
  Value klass = linked_word(PoolUse::Class);
  Value rank = fold_.int_constant(at_.dimensions());
  Value list = lir_.new_array(primitive_array_class(BasicType::Int), rank, state_before(), landing_pad());
  for (int i = 0; i < at_.dimensions(); i++) {
    lir_.store(BasicType::Int, fold_.element_address(list, fold_.int_constant(i), BasicType::Int), lengths[i]);
  }
  push(call_runtime(new_multi_array_from_list, Type::Ref, {klass, list}));
}

void Parser::profile_type(Value object) {
  if (profile_ != nullptr) lir_.profile_type(profile_->types_at(at_.bci()), object, !facts_.is_non_null(object));
}

// `object` is not null.
Value Parser::is_subtype(Value object, Value klass) { return lir_.is_subtype(fold_.class_of(object), klass); }

void Parser::parse_checkcast() {
  Value object = frame_.slots[frame_.top - 1];
  profile_type(object);
  Class* klass = peek_class(*method_.holder, at_.pool_index());
  if (klass != nullptr && facts_.is_null_or_instance(object, *klass)) return;
  unless_null(object, nullptr, [&] {
    Value wanted = class_operand(klass);
    fail_if(fold_.is_zero(is_subtype(object, wanted)), Exit::raise(Fault::ClassCast, object, wanted));
    return nullptr;
  });
  if (klass != nullptr) facts_.note_passed_cast(object, *klass);
}

void Parser::parse_instanceof() {
  Value object = pop_reference();
  profile_type(object);
  Class* klass = peek_class(*method_.holder, at_.pool_index());
  if (klass != nullptr && !object->is_constant(0)) {
    if (facts_.is_null_or_instance(object, *klass)) {
      return push(compare_references(Condition::NotEqual, object, fold_.null()));
    }
    if (branch_on_instance_of(object, *klass)) return;
  }
  push(unless_null(object, fold_.int_constant(0), [&] { return is_subtype(object, class_operand(klass)); }));
}

}  // namespace minispot::c1
