#include "c1/reference_facts.h"

#include "runtime/classes/class.h"

namespace minispot::c1 {
namespace {

bool is_allocation(Value value) {
  return value->is(Op::NewInstance) || value->is(Op::NewArray) || value->is(Op::NewMultiArray);
}

}  // namespace

Value ReferenceFacts::note_source(Value value, const Source& source) {
  if (!reads_declarations_ || value->type != lir::Type::Ref || source_of(value) != nullptr) return value;
  if (value->id >= sources_.size()) sources_.resize(2 * value->id + 1);
  sources_[value->id] = arena_.make<Source>(source);
  return value;
}

bool ReferenceFacts::is_stable(Value value) const {
  const Source* source = source_of(value);
  return source != nullptr && source->field != nullptr && source->field->is_stable();
}

bool ReferenceFacts::is_non_null(Value value) {
  return value->is(Op::ObjectConstant) || is_allocation(value) || table_.find(non_null_key(value)) != nullptr;
}

Class* ReferenceFacts::declared_class(const Source& source) {
  if (source.field != nullptr) return declared_class_of(*source.field);
  if (source.array != nullptr) {
    const Class* array_class = class_of(source.array);
    return array_class != nullptr && array_class->is_array() ? array_class->element : nullptr;
  }
  if (source.argument == Source::kResult) return declared_result_class_of(*source.method);
  return declared_argument_class_of(*source.method, source.argument);
}

Class* ReferenceFacts::class_of(Value value) {
  if (is_allocation(value)) return value->pointer<Class>();
  if (value->is(Op::ObjectConstant)) return &heap_.class_of(object_of(value));
  const Source* source = source_of(value);
  Class* klass = source != nullptr ? declared_class(*source) : nullptr;
  return klass != nullptr && !klass->innermost_element().is_interface() ? klass : nullptr;
}

Class* ReferenceFacts::exact_class_of(Value value) {
  Class* klass = class_of(value);
  if (klass == nullptr || is_allocation(value) || value->is(Op::ObjectConstant)) return klass;
  return klass->is_leaf_type() ? klass : nullptr;
}

bool ReferenceFacts::is_null_or_instance(Value value, const Class& klass) {
  if (klass.super == nullptr || value->is_constant(0) || table_.find(cast_key(value, klass)) != nullptr) return true;
  const Class* known = class_of(value);
  return known != nullptr && known->is_subtype_of(klass);
}

ObjectConstant ReferenceFacts::object_of(Value value) {
  return value->is(Op::ObjectConstant) ? heap_.object_in(value->pointer<const Ref>()) : ObjectConstant{};
}

}  // namespace minispot::c1
