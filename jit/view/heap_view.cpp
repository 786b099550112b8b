#include "jit/view/heap_view.h"

#include <fmt/core.h>

#include "classfile/descriptor.h"
#include "runtime/classes/boxes.h"
#include "runtime/classes/class.h"
#include "runtime/classes/known_classes.h"
#include "runtime/classes/known_fields.h"
#include "runtime/classes/loader.h"
#include "runtime/classes/loading.h"
#include "runtime/classes/method_handles.h"
#include "runtime/classes/modules.h"
#include "runtime/classes/resolution.h"
#include "runtime/classes/strings.h"
#include "runtime/classes/unloading.h"
#include "runtime/threads/safepoint.h"

namespace minispot {
namespace {

// System.in, out and err are final, but System.setOut changes them.
bool is_standard_stream(const Field& field) {
  return field.holder == known_class(KnownClass::System) &&
         (field.name == "in" || field.name == "out" || field.name == "err");
}

bool is_constant_static_field(const Field& field) {
  return field.access.is_final() && !field.is_stored_late && !is_standard_stream(field);
}

// Whether compiled code may take this final instance field never to change once its constructor has run.
bool is_constant_instance_field(const Field& field) {
  const Class& holder = *field.holder;
  if (!field.access.is_final() || field.is_static() || field.is_stored_late) return false;
  if (&holder == known_class(KnownClass::CallSite) && field.offset == known_fields.CallSite_target) return false;
  if (field.is_trusted_final()) return true;
  if (!holder.loader->is_boot()) return false;
  // The library's own code never writes these after construction, and modules keep reflection out.
  constexpr std::string_view kTrustedPackages[] = {"java/lang",
                                                   "java/lang/invoke",
                                                   "java/lang/foreign",
                                                   "java/util/stream",
                                                   "jdk/incubator/vector",
                                                   "jdk/internal/reflect",
                                                   "jdk/internal/vm/vector"};
  const std::string_view package = holder.package->name;
  return std::ranges::count(kTrustedPackages, package) != 0 || package.starts_with("sun/invoke") ||
         package.starts_with("jdk/internal/foreign") || holder.name.starts_with("java/util/Optional") ||
         (package == "java/util/concurrent/atomic" && holder.name.find("FieldUpdater") != std::string_view::npos);
}

Class* declared_class(const Class& user, std::string_view descriptor) {
  if (type_of_descriptor(descriptor) != BasicType::Reference) return nullptr;
  return find_visible_class(*user.loader, class_name_of_descriptor(descriptor));
}

}  // namespace

// The application cache compiles at exit, when a thread that will never run again may have closed the gate.
HeapView::HeapView() {
  if (!is_world_stopped()) unloading_gate().enter();
}

HeapView::~HeapView() {
  if (!is_world_stopped()) unloading_gate().leave();
  const HeapAccessScope access;
  for (const Entry& entry : objects_) delete_global_handle(entry.slot);
}

void HeapView::depend_on(const Class& klass) {
  if (klass.root_group != nullptr) dependencies_.push_back(mirror_of(klass));
}

void HeapView::depend_on(const MethodBody& body) {
  if (body.method->has_bytecode() && std::ranges::count(read_bodies_, low_address(&body)) == 0)
    read_bodies_.push_back(low_address(&body));
}

ObjectConstant HeapView::keep(Object* object) {
  if (object == nullptr) return {};
  for (size_t i = 0; i < objects_.size(); i++) {
    if (*objects_[i].slot == encode(object)) return {static_cast<uint32_t>(i + 1)};
  }
  objects_.push_back({new_global_handle(object), object->klass()});
  return {static_cast<uint32_t>(objects_.size())};
}

Object* HeapView::get(ObjectConstant object) const { return decode(*slot_of(object)); }

const Ref* HeapView::slot_of(ObjectConstant object) const { return objects_[object.index - 1].slot; }

ObjectConstant HeapView::object_in(const Ref* slot) {
  const HeapAccessScope access;
  return keep(decode(*slot));
}

ObjectConstant HeapView::mirror_of(const Class& klass) { return object_in(klass.mirror_slot); }

std::optional<Constant> HeapView::pool_constant(Edition& user, int index) {
  const PoolView& pool = user.pool();
  switch (pool.tag(index)) {
    case PoolTag::Integer: return Constant{BasicType::Int, pool.int_at(index)};
    case PoolTag::Float: return Constant{BasicType::Float, static_cast<uint32_t>(pool.int_at(index))};
    case PoolTag::Long: return Constant{BasicType::Long, pool.long_at(index)};
    case PoolTag::Double: return Constant{BasicType::Double, pool.long_at(index)};
    default: break;
  }
  const Ref* slot = peek_constant(user, index);
  if (slot == nullptr) return std::nullopt;
  const ObjectConstant object = object_in(slot);
  const BasicType type =
      pool.tag(index) == PoolTag::Dynamic ? type_of_descriptor(pool.member_descriptor(index)) : BasicType::Reference;
  return type == BasicType::Reference ? Constant{type, object.index} : read(object, box_value_offset(type), type);
}

int32_t HeapView::array_length(ObjectConstant array) const {
  const HeapAccessScope access;
  return static_cast<Array*>(get(array))->length();
}

Class& HeapView::mirrored_class(ObjectConstant mirror) const {
  const HeapAccessScope access;
  return *class_of_mirror(get(mirror));
}

Method* HeapView::member_name_method(ObjectConstant member_name) const {
  const HeapAccessScope access;
  return method_of_member_name(get(member_name));
}

int32_t HeapView::member_name_index(ObjectConstant member_name) const {
  const HeapAccessScope access;
  return get(member_name)->get<int32_t>(known_fields.MemberName_vmindex);
}

Method& HeapView::downcall_of(ObjectConstant native_entry_point) const {
  const HeapAccessScope access;
  return *get(native_entry_point)->get<Method*>(known_fields.NativeEntryPoint_downcallStubAddress);
}

Method* HeapView::method_handle_entry(ObjectConstant method_handle) const {
  const HeapAccessScope access;
  return entry_of_method_handle(get(method_handle));
}

int32_t HeapView::identity_hash(ObjectConstant object) const {
  const HeapAccessScope access;
  return static_cast<int32_t>(get(object)->status().load() >> Status::kHashShift);
}

int32_t HeapView::string_hash(ObjectConstant string) const {
  const HeapAccessScope access;
  uint32_t hash = 0;
  for (const char16_t unit : string_to_utf16(get(string))) hash = hash * 31 + unit;
  return static_cast<int32_t>(hash);
}

Constant HeapView::read(ObjectConstant object, int64_t offset, BasicType type) {
  const HeapAccessScope access;
  const JavaValue value = load_value(get(object), offset, type);
  const BasicType stack_type = stack_type_of(type);
  if (type == BasicType::Reference) return {type, keep(value.as_object()).index};
  return {stack_type, stack_type == BasicType::Int ? value.as_int() : value.as_long()};
}

std::optional<Constant> HeapView::constant_field(ObjectConstant object, const Field& field) {
  const bool is_fixed = field.is_static() ? is_constant_static_field(field) : is_constant_instance_field(field);
  if (!is_fixed && !field.is_stable()) return std::nullopt;
  if (field.is_static()) {
    if (!field.holder->is_initialized()) return std::nullopt;
    object = mirror_of(*field.holder);
  } else if (object.is_null() || !class_of(object).is_subtype_of(*field.holder)) {
    return std::nullopt;
  }
  const Constant value = read(object, field.offset, field.type);
  // A null in an instance may be one that its constructor has yet to replace.
  const bool may_be_unset = !is_fixed || (!field.is_static() && field.type == BasicType::Reference);
  if (may_be_unset && value.is_zero()) return std::nullopt;
  return value;
}

std::string HeapView::describe(ObjectConstant object) const {
  if (object.is_null()) return "null";
  const HeapAccessScope access;
  const Class& klass = class_of(object);
  if (&klass == known_class(KnownClass::String)) return fmt::format("{:?}", string_to_utf8(get(object)));
  if (&klass == known_class(KnownClass::Class)) return mirrored_class(object).java_name() + ".class";
  return "a " + klass.java_name();
}

Class* declared_class_of(const Field& field) { return declared_class(*field.holder, field.descriptor); }

Class* declared_result_class_of(const Method& method) {
  return declared_class(*method.holder, return_descriptor(method.descriptor));
}

Class* declared_argument_class_of(const Method& method, int argument) {
  if (!method.is_static() && argument-- == 0) return method.holder;
  for (const std::string_view parameter : Parameters(method.descriptor)) {
    if (argument-- == 0) return declared_class(*method.holder, parameter);
  }
  return nullptr;
}

}  // namespace minispot
