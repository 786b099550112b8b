// The natives of jdk.internal.reflect.ConstantPool, through which the library reads annotations. Each takes the Java
// object, which it does not need, and its `constantPoolOop`, which is the class's mirror.
#include "jdk/java_objects.h"
#include "jdk/native_adapter.h"
#include "jdk/reflect/members.h"
#include "runtime/classes/member_lookup.h"
#include "runtime/classes/redefinitions.h"
#include "runtime/classes/resolution.h"
#include "runtime/classes/strings.h"

namespace minispot {
namespace {

Object* pool_of(JavaThread& thread, Class& klass) {
  if (klass.file == nullptr) return nullptr;
  Object* pool = new_jdk_instance(thread, "jdk/internal/reflect/ConstantPool");
  write_field(pool, "constantPoolOop", klass.mirror());
  return pool;
}

// The pool, once its entry at `index` is known to have one of these tags. With no tags, any entry will do.
const PoolView& checked(JavaThread& thread, const Class& klass, int32_t index, std::initializer_list<PoolTag> tags) {
  const PoolView& pool = klass.pool();
  if (index <= 0 || index >= pool.count) {
    throw_new(thread, KnownClass::IllegalArgumentException, "Constant pool index out of bounds");
  }
  if (tags.size() != 0 && std::find(tags.begin(), tags.end(), pool.tag(index)) == tags.end()) {
    throw_new(thread, KnownClass::IllegalArgumentException, "Wrong type at constant pool index");
  }
  return pool;
}

const PoolView& checked_member(JavaThread& thread, const Class& klass, int32_t index) {
  return checked(thread, klass, index, {PoolTag::Fieldref, PoolTag::Methodref, PoolTag::InterfaceMethodref});
}

int32_t size(JavaThread& /*thread*/, Unused /*self*/, Class& klass) { return klass.pool().count; }

PoolTag tag_at(JavaThread& thread, Unused /*self*/, Class& klass, int32_t index) {
  return checked(thread, klass, index, {}).tag(index);
}

template <typename T, PoolTag tag, T (PoolView::*read)(size_t) const>
T literal_at(JavaThread& thread, Unused /*self*/, Class& klass, int32_t index) {
  const PoolView* added = added_literal_at(klass, index);
  if (added != nullptr && added->tag(0) == tag) return (added->*read)(0);
  return (checked(thread, klass, index, {tag}).*read)(index);
}

Object* utf8_at(JavaThread& thread, Unused self, Class& klass, int32_t index) {
  return new_string(thread, literal_at<std::string_view, PoolTag::Utf8, &PoolView::utf8>(thread, self, klass, index));
}

Object* string_at(JavaThread& thread, Unused /*self*/, Class& klass, int32_t index) {
  checked(thread, klass, index, {PoolTag::String});
  return resolve_constant_object(thread, klass.first_edition, index);
}

template <bool may_load>
Class* class_at(JavaThread& thread, Unused /*self*/, Class& klass, int32_t index) {
  checked(thread, klass, index, {PoolTag::Class});
  return may_load ? resolve_class(thread, klass.first_edition, index) : peek_class(klass.first_edition, index);
}

template <bool may_load>
Object* method_at(JavaThread& thread, Unused self, Class& klass, int32_t index) {
  const PoolView& pool = checked(thread, klass, index, {PoolTag::Methodref, PoolTag::InterfaceMethodref});
  Class* holder = class_at<may_load>(thread, self, klass, pool.member_class_index(index));
  if (holder == nullptr) return nullptr;
  Method* method = holder->find_method(pool.member_name(index), pool.member_descriptor(index));
  if (method == nullptr) throw_new(thread, KnownClass::RuntimeException, "Unable to look up method in target class");
  return reflect_executable(thread, *method);
}

template <bool may_load>
Object* field_at(JavaThread& thread, Unused self, Class& klass, int32_t index) {
  const PoolView& pool = checked(thread, klass, index, {PoolTag::Fieldref});
  Class* holder = class_at<may_load>(thread, self, klass, pool.member_class_index(index));
  if (holder == nullptr) return nullptr;
  Field* field = lookup_field(*holder, pool.member_name(index), pool.member_descriptor(index));
  if (field == nullptr) throw_new(thread, KnownClass::RuntimeException, "Unable to look up field in target class");
  return reflect_field(thread, *field);
}

int32_t member_class_index(JavaThread& thread, Unused /*self*/, Class& klass, int32_t index) {
  return checked_member(thread, klass, index).member_class_index(index);
}

RefArray* member_info(JavaThread& thread, Unused /*self*/, Class& klass, int32_t index) {
  const PoolView& pool = checked_member(thread, klass, index);
  std::string_view holder = pool.class_name(pool.member_class_index(index));
  return new_string_array(thread, std::array{holder, pool.member_name(index), pool.member_descriptor(index)});
}

int32_t name_and_type_index(JavaThread& thread, Unused /*self*/, Class& klass, int32_t index) {
  auto tags = {PoolTag::Fieldref, PoolTag::Methodref, PoolTag::InterfaceMethodref, PoolTag::InvokeDynamic};
  return checked(thread, klass, index, tags).second(index);
}

RefArray* name_and_type_info(JavaThread& thread, Unused /*self*/, Class& klass, int32_t index) {
  const PoolView& pool = checked(thread, klass, index, {PoolTag::NameAndType});
  return new_string_array(thread,
                          std::array{pool.utf8(pool.name_index(index)), pool.utf8(pool.descriptor_index(index))});
}

}  // namespace

JVM_EXPORT(GetClassConstantPool, pool_of);
JVM_EXPORT(ConstantPoolGetSize, size);
JVM_EXPORT(ConstantPoolGetTagAt, tag_at);
JVM_EXPORT(ConstantPoolGetIntAt, literal_at<int32_t, PoolTag::Integer, &PoolView::int_at>);
JVM_EXPORT(ConstantPoolGetLongAt, literal_at<int64_t, PoolTag::Long, &PoolView::long_at>);
JVM_EXPORT(ConstantPoolGetFloatAt, literal_at<float, PoolTag::Float, &PoolView::float_at>);
JVM_EXPORT(ConstantPoolGetDoubleAt, literal_at<double, PoolTag::Double, &PoolView::double_at>);
JVM_EXPORT(ConstantPoolGetUTF8At, utf8_at);
JVM_EXPORT(ConstantPoolGetStringAt, string_at);
JVM_EXPORT(ConstantPoolGetClassAt, class_at<true>);
JVM_EXPORT(ConstantPoolGetClassAtIfLoaded, class_at<false>);
JVM_EXPORT(ConstantPoolGetMethodAt, method_at<true>);
JVM_EXPORT(ConstantPoolGetMethodAtIfLoaded, method_at<false>);
JVM_EXPORT(ConstantPoolGetFieldAt, field_at<true>);
JVM_EXPORT(ConstantPoolGetFieldAtIfLoaded, field_at<false>);
JVM_EXPORT(ConstantPoolGetClassRefIndexAt, member_class_index);
JVM_EXPORT(ConstantPoolGetMemberRefInfoAt, member_info);
JVM_EXPORT(ConstantPoolGetNameAndTypeRefIndexAt, name_and_type_index);
JVM_EXPORT(ConstantPoolGetNameAndTypeRefInfoAt, name_and_type_info);

}  // namespace minispot
