// Makes the objects of java.lang.reflect that describe a class's members. Their `slot` is the member's place in its
// class.
#include "jdk/reflect/members.h"

#include <climits>

#include "base/log_topics.h"
#include "classfile/annotations.h"
#include "classfile/attributes.h"
#include "classfile/descriptor.h"
#include "jdk/java_objects.h"
#include "jdk/native_adapter.h"
#include "runtime/calls.h"
#include "runtime/classes/initialization.h"
#include "runtime/classes/redefinitions.h"
#include "runtime/classes/resolution.h"
#include "runtime/classes/strings.h"

namespace minispot {
namespace {

constexpr std::string_view kFieldClass = "java/lang/reflect/Field";
constexpr std::string_view kConstructorClass = "java/lang/reflect/Constructor";
constexpr std::string_view kParameterClass = "java/lang/reflect/Parameter";
constexpr std::string_view kRecordComponentClass = "java/lang/reflect/RecordComponent";

// These two give null if there is no such attribute.
Array* annotation_bytes(JavaThread& thread, const Edition& edition, AttributeTable table, AnnotationAttribute kind) {
  const std::optional<ByteSpan> bytes = find_attribute(*edition.file, table, name_of(kind));
  if (!bytes) return nullptr;
  Array* copy = new_byte_array(thread, *bytes);
  if (&edition == &edition.klass->first_edition) return copy;
  for_each_pool_index(kind, *bytes, [&](const uint8_t* at) {
    const std::optional<uint16_t> index = reflected_index_of(edition, read_u2(at));
    if (!index)
      throw_new(thread, KnownClass::InternalError, "Redefinitions have added too many constants to annotations");
    uint8_t* in_copy = copy->data<uint8_t>() + (at - bytes->data());
    in_copy[0] = *index >> CHAR_BIT;
    in_copy[1] = static_cast<uint8_t>(*index);
  });
  return copy;
}

Object* generic_signature(JavaThread& thread, const Edition& edition, AttributeTable table) {
  uint16_t index = generic_signature_index(*edition.file, table);
  return index == 0 ? nullptr : new_string(thread, edition.pool().utf8(index));
}

const MethodBody& hold_body(JavaThread& thread, const Method& method) {
  hold_edition(thread, *method.holder);
  return method.holder->methods[method.index()].body();
}

AttributeTable attributes_in(const Edition& edition, const Field& field) {
  return edition.file->fields[field.index()].attributes;
}

RefArray* parameter_types(JavaThread& thread, const Method& method) {
  std::vector<Class*> types;
  for (std::string_view parameter : Parameters(method.descriptor)) {
    types.push_back(load_class_of_descriptor(thread, *method.holder, parameter));
  }
  return new_class_array(thread, types);
}

RefArray* exception_types(JavaThread& thread, const MethodBody& body) {
  std::vector<Class*> types;
  for (uint16_t index : declared_exceptions(body.file(), *body.info)) {
    types.push_back(resolve_class(thread, *body.edition, index));
    if (is_noted(LogTopic::OddThrowsClauses) && !types.back()->is_subtype_of(*known_class(KnownClass::Throwable))) {
      note(LogTopic::OddThrowsClauses,
           "Class {} in throws clause of method {} is not a subtype of class java.lang.Throwable",
           types.back()->java_name(), body.method->declaration());
    }
  }
  return new_class_array(thread, types);
}

template <typename Member, typename Filter>
std::vector<Member*> visible_members(JavaThread& thread, Class& klass, std::span<Member> members, bool only_public,
                                     Filter is_wanted) {
  link_class(thread, klass);
  std::vector<Member*> visible;
  for (Member& member : members) {
    if (is_wanted(member) && (member.access.is_public() || !only_public)) visible.push_back(&member);
  }
  return visible;
}

RefArray* declared_fields(JavaThread& thread, Class& klass, bool only_public) {
  auto fields = visible_members(thread, klass, klass.fields, only_public, [](const Field& /*field*/) { return true; });
  return map_to_array(thread, jdk_class(thread, kFieldClass), fields,
                      [&](Field* field) { return reflect_field(thread, *field); });
}

template <bool constructors>
RefArray* declared_executables(JavaThread& thread, Class& klass, bool only_public) {
  auto methods = visible_members(thread, klass, klass.methods, only_public, [](const Method& method) {
    return method.is_constructor() == constructors && !method.is_class_initializer();
  });
  Class& element = constructors ? jdk_class(thread, kConstructorClass) : *known_class(KnownClass::ReflectMethod);
  return map_to_array(thread, element, methods, [&](Method* method) { return reflect_executable(thread, *method); });
}

Object* reflect_parameter(JavaThread& thread, Handle<Object> executable, const PoolView& pool,
                          MethodParameter parameter, int32_t index) {
  if (parameter.name_index >= pool.count) {
    throw_new(thread, KnownClass::IllegalArgumentException, "Constant pool index out of bounds");
  }
  if (parameter.name_index != 0 && pool.tag(parameter.name_index) != PoolTag::Utf8) {
    throw_new(thread, KnownClass::IllegalArgumentException, "Wrong type at constant pool index");
  }
  Class& parameter_class = jdk_class(thread, kParameterClass);
  Object* name = parameter.name_index == 0 ? nullptr : new_string(thread, pool.utf8(parameter.name_index));
  return construct(thread, parameter_class, "(Ljava/lang/String;ILjava/lang/reflect/Executable;I)V",
                   {name, parameter.flags, executable, index});
}

RefArray* declared_parameters(JavaThread& thread, Handle<Object> executable) {
  const MethodBody& body = hold_body(thread, method_of_executable(executable.get()));
  std::optional<std::vector<MethodParameter>> parameters = method_parameters(body.file(), *body.info);
  if (!parameters) return nullptr;
  int32_t index = 0;
  return map_to_array(thread, jdk_class(thread, kParameterClass), *parameters, [&](MethodParameter parameter) {
    return reflect_parameter(thread, executable, body.pool(), parameter, index++);
  });
}

Object* reflect_record_component(JavaThread& thread, const Edition& edition, const RecordComponent& component) {
  Class& record = *edition.klass;
  std::string_view name = edition.pool().utf8(component.name_index);
  std::string_view descriptor = edition.pool().utf8(component.descriptor_index);
  Method* accessor = record.find_method(name, fmt::format("(){}", descriptor));
  HandleScope scope(thread);
  Handle<Object> reflected = scope.keep(new_jdk_instance(thread, kRecordComponentClass));
  auto set = [&](std::string_view field, Object* value) { write_field(reflected.get(), field, value); };
  set("clazz", record.mirror());
  set("name", intern_string(thread, name));
  set("type", load_class_of_descriptor(thread, record, descriptor)->mirror());
  set("accessor", accessor == nullptr ? nullptr : reflect_executable(thread, *accessor));
  set("signature", generic_signature(thread, edition, component.attributes));
  set("annotations", annotation_bytes(thread, edition, component.attributes, AnnotationAttribute::OfDeclaration));
  set("typeAnnotations", annotation_bytes(thread, edition, component.attributes, AnnotationAttribute::OfTypes));
  return reflected.get();
}

RefArray* declared_record_components(JavaThread& thread, Class& klass) {
  if (klass.file == nullptr || !klass.file->is_record) return nullptr;
  const Edition& edition = hold_edition(thread, klass);
  return map_to_array(
      thread, jdk_class(thread, kRecordComponentClass), record_components(*edition.file),
      [&](const RecordComponent& component) { return reflect_record_component(thread, edition, component); });
}

Object* class_signature(JavaThread& thread, Class& klass) {
  if (klass.file == nullptr) return nullptr;
  const Edition& edition = hold_edition(thread, klass);
  return generic_signature(thread, edition, edition.file->attributes);
}

template <AnnotationAttribute kKind>
Array* class_annotations(JavaThread& thread, Class& klass) {
  if (klass.file == nullptr) return nullptr;
  const Edition& edition = hold_edition(thread, klass);
  return annotation_bytes(thread, edition, edition.file->attributes, kKind);
}

Array* method_type_annotations(JavaThread& thread, Handle<Object> executable) {
  const MethodBody& body = hold_body(thread, method_of_executable(executable.get()));
  return annotation_bytes(thread, *body.edition, body.info->attributes, AnnotationAttribute::OfTypes);
}

Array* field_type_annotations(JavaThread& thread, Handle<Object> reflected) {
  const Field& field = field_of_reflected(reflected.get());
  const Edition& edition = hold_edition(thread, *field.holder);
  return annotation_bytes(thread, edition, attributes_in(edition, field), AnnotationAttribute::OfTypes);
}

Class& declaring_class_of(Object* member) { return *class_of_mirror(read_field(member, "clazz").as_object()); }

}  // namespace

Object* reflect_executable(JavaThread& thread, Method& method) {
  Class& holder = *method.holder;
  HandleScope scope(thread);
  const MethodBody& body = hold_body(thread, method);
  const Edition& edition = *body.edition;
  const AttributeTable attributes = body.info->attributes;
  Handle<RefArray> parameters = scope.keep(parameter_types(thread, method));
  Handle<RefArray> exceptions = scope.keep(exception_types(thread, body));
  Handle<Object> signature = scope.keep(generic_signature(thread, edition, attributes));
  Handle<Array> annotations =
      scope.keep(annotation_bytes(thread, edition, attributes, AnnotationAttribute::OfDeclaration));
  Handle<Array> parameter_annotations =
      scope.keep(annotation_bytes(thread, edition, attributes, AnnotationAttribute::OfParameters));
  if (method.is_constructor()) {
    Class& constructor_class = jdk_class(thread, kConstructorClass);
    return construct(thread, constructor_class,
                     "(Ljava/lang/Class;[Ljava/lang/Class;[Ljava/lang/Class;IILjava/lang/String;[B[B)V",
                     {holder.mirror(), parameters, exceptions, method.access.bits, method.index(), signature,
                      annotations, parameter_annotations});
  }
  Class& result = *load_class_of_descriptor(thread, holder, return_descriptor(method.descriptor));
  Handle<Object> name = scope.keep(intern_string(thread, method.name));
  Handle<Array> default_value =
      scope.keep(annotation_bytes(thread, edition, attributes, AnnotationAttribute::DefaultValue));
  return construct(thread, *known_class(KnownClass::ReflectMethod),
                   "(Ljava/lang/Class;Ljava/lang/String;[Ljava/lang/Class;Ljava/lang/Class;[Ljava/lang/Class;II"
                   "Ljava/lang/String;[B[B[B)V",
                   {holder.mirror(), name, parameters, result.mirror(), exceptions, method.access.bits, method.index(),
                    signature, annotations, parameter_annotations, default_value});
}

Object* reflect_field(JavaThread& thread, Field& field) {
  Class& holder = *field.holder;
  Class& field_class = jdk_class(thread, kFieldClass);
  Class& type = *load_class_of_descriptor(thread, holder, field.descriptor);
  HandleScope scope(thread);
  const Edition& edition = hold_edition(thread, holder);
  const AttributeTable attributes = attributes_in(edition, field);
  Handle<Object> name = scope.keep(intern_string(thread, field.name));
  Handle<Object> signature = scope.keep(generic_signature(thread, edition, attributes));
  Handle<Array> annotations =
      scope.keep(annotation_bytes(thread, edition, attributes, AnnotationAttribute::OfDeclaration));
  return construct(thread, field_class,
                   "(Ljava/lang/Class;Ljava/lang/String;Ljava/lang/Class;IZILjava/lang/String;[B)V",
                   {holder.mirror(), name, type.mirror(), field.access.bits, field.is_trusted_final(), field.index(),
                    signature, annotations});
}

Method& method_of_executable(Object* executable) {
  return declaring_class_of(executable).methods[read_field(executable, "slot").as_int()];
}

Field& field_of_reflected(Object* field) {
  return declaring_class_of(field).fields[read_field(field, "slot").as_int()];
}

JVM_EXPORT(GetClassDeclaredFields, declared_fields);
JVM_EXPORT(GetClassDeclaredMethods, declared_executables<false>);
JVM_EXPORT(GetClassDeclaredConstructors, declared_executables<true>);
JVM_EXPORT(GetMethodParameters, declared_parameters);
JVM_EXPORT(GetRecordComponents, declared_record_components);
JVM_EXPORT(GetClassSignature, class_signature);
JVM_EXPORT(GetClassAnnotations, class_annotations<AnnotationAttribute::OfDeclaration>);
JVM_EXPORT(GetClassTypeAnnotations, class_annotations<AnnotationAttribute::OfTypes>);
JVM_EXPORT(GetMethodTypeAnnotations, method_type_annotations);
JVM_EXPORT(GetFieldTypeAnnotations, field_type_annotations);

}  // namespace minispot
