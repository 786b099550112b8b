// getfield, putfield, getstatic and putstatic.
#include "c1/parser.h"
#include "classfile/descriptor.h"
#include "runtime/classes/resolution.h"

namespace minispot::c1 {
namespace {

using lir::Address;

bool is_static(PoolUse use) { return use == PoolUse::GetStatic || use == PoolUse::PutStatic; }

}  // namespace

// Of the field or the dynamic constant that the instruction names.
BasicType Parser::member_type() const { return type_of_descriptor(body_.pool().member_descriptor(at_.pool_index())); }

Field* Parser::known_field(PoolUse use) {
  Field* field = peek_field(body_, at_.pool_index(), use);
  return field != nullptr && may_rely_on_member(*field->holder, field->is_static()) ? field : nullptr;
}

// `object` is null for a static field.
Value Parser::base_of(Field& field, Value object) {
  if (object == nullptr) {
    ensure_initialized(*field.holder);
    return mirror_of(*field.holder);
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
  Value mirror = load_root({word, offsetof(Field, static_base)});
  Value offset = lir_.load(BasicType::Int, {word, offsetof(Field, offset)});
  Value access = lir_.load(BasicType::Char, {word, offsetof(Field, access)});
  return {{mirror, 0, offset}, masked(access, AccessFlags::kVolatile)};
}

void Parser::parse_get(PoolUse use) {
  Value object = is_static(use) ? nullptr : pop_reference();
  Field* field = known_field(use);
  if (field == nullptr) {
    const BasicType type = member_type();
    return push(load_in_order(type, link_field(use, object).address));
  }
  const bool has_constant_base = object == nullptr || object->is(Op::ObjectConstant);
  if (has_constant_base && !compilation_.is_portable() && (field->access.is_final() || field->is_stable())) {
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

// Metadata holds no reference itself, but a pointer to a root slot.
Value Parser::load_root(const Address& pointer) {
  Value slot = lir_.load(BasicType::Long, pointer);
  return lir_.load(BasicType::Reference, {slot});
}

// No later access is done before it.
Value Parser::load_in_order(BasicType type, const Address& address) {
  Value value = lir_.load(type, address);
  lir_.compiler_fence();
  table_.note_any_write();
  return value;
}

void Parser::parse_put(PoolUse use) {
  const BasicType type = member_type();
  Value value = pop(type);
  Value object = is_static(use) ? nullptr : pop_reference();
  if (type == BasicType::Boolean) value = fold_.narrow(type, value);
  Field* field = known_field(use);
  const LinkedField place = field == nullptr ? link_field(use, object)
                                             : LinkedField{{base_of(*field, object), field->offset},
                                                           fold_.int_constant(field->access.is_volatile())};
  if (place.is_volatile->is_constant(0)) {
    fold_.store(type, place.address, partition_of_field(field->offset), value);
  } else {
    lir_.store(type, place.address, value);
    table_.note_any_write();
  }
  rarely(place.is_volatile, [&] { lir_.full_fence(); });
}

}  // namespace minispot::c1
