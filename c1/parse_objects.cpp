// Allocation and type tests.
#include "c1/parser.h"
#include "c1/runtime.h"
#include "runtime/classes/loading.h"
#include "runtime/classes/resolution.h"
#include "x64/allocation.h"

namespace minispot::c1 {

void Parser::parse_new() {
  Class* klass = peek_class(*body_.edition, at_.pool_index());
  if (klass == nullptr || !klass->is_linked() || !klass->is_instantiable() || klass->kind == ShapeKind::Mirror ||
      !may_rely_on(*klass, klass)) {
    Value object = call_runtime(entries::new_instance, Type::Ref, {linked_word(PoolUse::New)});
    facts_.note_non_null(object);
    return push(object);
  }
  ensure_initialized(*klass);
  push(lir_.new_instance(klass, state_before(), landing_pad()));
}

void Parser::parse_new_array() {
  Value length = pop_int();
  const Class* element =
      at_.op() == Bytecode::newarray ? primitive_class(at_.array_type()) : peek_class(*body_.edition, at_.pool_index());
  Class* klass = element != nullptr ? element->array_class.load() : nullptr;
  if (klass != nullptr && (at_.op() == Bytecode::newarray || may_rely_on(*klass, nullptr))) {
    return push(lir_.new_array(klass, length, state_before(), landing_pad()));
  }
  Value array = call_runtime(entries::new_array, Type::Ref, {linked_word(PoolUse::ArrayOf), length});
  facts_.note_non_null(array);
  push(array);
}

void Parser::parse_new_multi_array() {
  std::span<Value> lengths = arena_.make_array<Value>(at_.dimensions());
  for (size_t i = lengths.size(); i-- > 0;) lengths[i] = pop_int();
  if (Class* known = peek_class(*body_.edition, at_.pool_index()); known != nullptr && may_rely_on(*known, nullptr)) {
    return push(lir_.new_multi_array(known, lengths, state_before(), landing_pad()));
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
  Class* klass = peek_tested_class(at_.pool_index());
  if (klass != nullptr && facts_.is_null_or_instance(object, *klass)) return;
  unless_null(object, nullptr, [&] {
    Value wanted = class_operand(klass);
    fail_if(fold_.is_zero(is_subtype(object, wanted)), lir::Exit::raise(lir::Fault::ClassCast, object, wanted));
    return nullptr;
  });
  if (klass != nullptr) facts_.note_passed_cast(object, *klass);
}

void Parser::parse_instanceof() {
  Value object = pop_reference();
  profile_type(object);
  Class* klass = peek_tested_class(at_.pool_index());
  if (klass != nullptr && !object->is_constant(0)) {
    if (facts_.is_null_or_instance(object, *klass)) {
      return push(compare_references(Condition::NotEqual, object, fold_.null()));
    }
    if (branch_on_instance_of(object, *klass)) return;
  }
  push(unless_null(object, fold_.int_constant(0), [&] { return is_subtype(object, class_operand(klass)); }));
}

}  // namespace minispot::c1
