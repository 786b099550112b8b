// The natives of MethodHandleNatives, which resolve a MemberName to the field or method that it names.
// runtime/classes/method_handles.h says what a resolved one holds.
#include "jdk/member_names.h"

#include "jdk/java_objects.h"
#include "jdk/reflect/members.h"
#include "jdk/release/release.h"
#include "jdk/vm_natives.h"
#include "runtime/classes/boxes.h"
#include "runtime/classes/dispatch.h"
#include "runtime/classes/initialization.h"
#include "runtime/classes/known_fields.h"
#include "runtime/classes/member_lookup.h"
#include "runtime/classes/method_handles.h"
#include "runtime/classes/strings.h"
#include "runtime/code/assumptions.h"

namespace minispot {
namespace {

// MemberName.flags: the modifiers, these bits, and the HandleKind.
constexpr int32_t kIsMethod = 0x10000;
constexpr int32_t kIsConstructor = 0x20000;
constexpr int32_t kIsField = 0x40000;
constexpr int32_t kCallerSensitive = 0x100000;
constexpr int32_t kTrustedFinal = 0x200000;
constexpr int32_t kHiddenMember = 0x400000;
constexpr int kKindShift = 24;
constexpr int32_t kKindMask = 0xf;

// The mode of MethodHandles.publicLookup(). Its lookup class only stands in for any class, so its loader has no say.
constexpr int32_t kUnconditional = 0x20;

constexpr int32_t kNoDispatch = -1;

int32_t flags_of(const Object* member) { return member->get<int32_t>(known_fields.MemberName_flags); }
HandleKind kind_of(const Object* member) { return static_cast<HandleKind>(flags_of(member) >> kKindShift & kKindMask); }

void set_target(Object* member, const Class& holder, int32_t member_flags, HandleKind kind, int32_t index) {
  member->put_ref(known_fields.MemberName_clazz, holder.mirror());
  member->put(known_fields.MemberName_flags, member_flags | static_cast<int32_t>(kind) << kKindShift);
  member->put(known_fields.MemberName_vmindex, index);
}

void set_field(Object* member, const Field& field, bool is_setter) {
  HandleKind getter = field.is_static() ? HandleKind::GetStatic : HandleKind::GetField;
  HandleKind setter = field.is_static() ? HandleKind::PutStatic : HandleKind::PutField;
  int32_t member_flags = field.access.bits | kIsField | (field.is_trusted_final() ? kTrustedFinal : 0);
  set_target(member, *field.holder, member_flags, is_setter ? setter : getter, field.offset);
}

void set_call(JavaThread& thread, Handle<Object> member, const CallLink& link) {
  Method& method = *link.method;
  const Object* resolved = new_resolved_method_name(thread, method);
  member->put_ref(known_fields.MemberName_method, resolved);
  const auto set = [&](const Class& holder, HandleKind kind, int32_t index) {
    set_target(member.get(), holder, member_flags_of(method), kind, index);
  };
  switch (link.dispatch) {
    case Dispatch::Static: return set(*method.holder, HandleKind::InvokeStatic, kNoDispatch);
    case Dispatch::Direct: return set(*method.holder, HandleKind::InvokeSpecial, kNoDispatch);
    case Dispatch::Virtual: return set(*method.holder, HandleKind::InvokeVirtual, link.vtable_offset);
    case Dispatch::Interface: {
      auto selector = static_cast<int32_t>(low_address(link.selector));
      Class& named = *link.selector->named;
      // To the library, what a class inherits from an interface is a virtual method of that class.
      if (!named.is_interface()) return set(named, HandleKind::InvokeVirtual, selector);
      return set(*method.holder, HandleKind::InvokeInterface, selector);
    }
  }
}

// MemberName.type is a MethodType, a Class or a descriptor.
std::string descriptor_of_type(Object* type) {
  if (type->klass() == known_class(KnownClass::MethodType)) return descriptor_of_method_type(type);
  if (type->klass() == known_class(KnownClass::Class)) return class_of_mirror(type)->descriptor();
  return string_to_utf8(type);
}

// The library checks the access to a field, and whether it is static.
bool resolve_field_name(JavaThread& thread, Handle<Object> member, const MemberReference& reference, LinkError& error) {
  const Field* field = link_field_of_handle(thread, reference, error);
  if (field == nullptr) return false;
  HandleKind kind = kind_of(member.get());
  set_field(member.get(), *field, kind == HandleKind::PutField || kind == HandleKind::PutStatic);
  return true;
}

bool resolve_method_name(JavaThread& thread, Handle<Object> member, const MemberReference& reference,
                         LinkError& error) {
  error = {KnownClass::NoSuchMethodError, "method resolution failed"};
  bool wants_constructor = (flags_of(member.get()) & kIsConstructor) != 0;
  bool is_callable_name = wants_constructor ? reference.name == "<init>" : !reference.name.starts_with('<');
  if (reference.klass->is_primitive() || !is_callable_name) return false;
  CallLink link;
  if (!link_call(&thread, reference, use_of(kind_of(member.get())), link, error)) return false;
  // MethodHandle.invoke and its like exist only as call sites.
  if (link.method->kind == MethodKind::Thrower) return false;
  set_call(thread, member, link);
  return true;
}

// The library checks the access to the class, which depends on the lookup's modes and on where it has been.
Object* resolve(JavaThread& thread, Unused /*klass*/, Handle<Object> member, Class* caller, int32_t lookup_modes,
                bool is_speculative) {
  if (non_null(thread, member.get())->get_ref(known_fields.MemberName_method) != nullptr) return member.get();
  Object* holder = member->get_ref(known_fields.MemberName_clazz);
  Object* name = member->get_ref(known_fields.MemberName_name);
  Object* type = member->get_ref(known_fields.MemberName_type);
  if (holder == nullptr || name == nullptr || type == nullptr) {
    throw_new(thread, KnownClass::IllegalArgumentException, "nothing to resolve");
  }
  Class& klass = class_of_mirror(holder)->is_array() ? *known_class(KnownClass::Object) : *class_of_mirror(holder);
  std::string name_text = string_to_utf8(name);
  std::string descriptor = descriptor_of_type(type);
  MemberReference reference = {&klass, name_text, descriptor, caller, (lookup_modes & kUnconditional) == 0};
  LinkError error;
  link_class(thread, klass);
  bool is_field = (flags_of(member.get()) & kIsField) != 0;
  bool is_resolved = is_field ? resolve_field_name(thread, member, reference, error)
                              : resolve_method_name(thread, member, reference, error);
  if (is_resolved) return member.get();
  if (is_speculative) return nullptr;
  error.raise(thread);
}

// The member stays empty for a signature-polymorphic method, which the library then handles.
void init_from_reflected(JavaThread& thread, Unused /*klass*/, Handle<Object> member, Object* reflected) {
  if (non_null(thread, reflected)->klass()->name == "java/lang/reflect/Field") {
    set_field(member.get(), field_of_reflected(reflected), /*is_setter=*/false);
    return;
  }
  Method& method = method_of_executable(reflected);
  if (method.kind != MethodKind::Thrower) set_member_name(thread, member, method);
}

// The library leaves the name and type empty only in the members of a stack walk.
void expand(JavaThread& thread, Unused /*klass*/, Handle<Object> member) {
  if (member->get_ref(known_fields.MemberName_method) == nullptr) {
    throw_new(thread, KnownClass::InternalError, "nothing to expand");
  }
  const Method& method = *method_of_member_name(member.get());
  auto fill = [&](int32_t offset, std::string_view text) {
    if (member->get_ref(offset) != nullptr) return;
    Object* string = intern_string(thread, text);
    member->put_ref(offset, string);
  };
  fill(known_fields.MemberName_name, method.name);
  fill(known_fields.MemberName_type, method.descriptor);
}

int64_t offset_of_member(JavaThread& /*thread*/, Unused /*klass*/, Object* member) {
  return member->get<int32_t>(known_fields.MemberName_vmindex);
}

Object* static_member_base(JavaThread& /*thread*/, Unused /*klass*/, Object* member) {
  return member->get_ref(known_fields.MemberName_clazz);
}

// For the library's assertions: the index, and then a field's class or a method's member.
RefArray* vm_info(JavaThread& thread, Unused klass, Handle<Object> member) {
  HandleScope scope(thread);
  Handle<Object> index = scope.keep(new_box(thread, BasicType::Long, offset_of_member(thread, klass, member.get())));
  bool is_field = (flags_of(member.get()) & kIsField) != 0;
  Handle<Object> target = is_field ? scope.keep(static_member_base(thread, klass, member.get())) : member;
  return new_object_array(thread, *known_class(KnownClass::Object), std::array{index, target});
}

void set_call_site_target(JavaThread& thread, Unused /*klass*/, Object* site, Object* target) {
  site->put_ref(known_fields.CallSite_target, target);
  std::atomic_thread_fence(std::memory_order_seq_cst);
  call_site_target_changed(thread, site);
}

// Compiled code records its call sites itself, so a context holds nothing.
void clear_call_site_context(JavaThread& /*thread*/, Unused /*klass*/, Unused /*context*/) {}

// The library's assertions compare its constants with those that the VM names here.
int32_t named_constant(JavaThread& /*thread*/, Unused /*klass*/, int32_t /*index*/, Unused /*name*/) { return 0; }

}  // namespace

Object* new_resolved_method_name(JavaThread& thread, const Method& method) {
  Object* resolved = new_instance(thread, known_class(KnownClass::ResolvedMethodName));
  resolved->put(known_fields.ResolvedMethodName_vmtarget, low_address(&method));
  resolved->put_ref(known_fields.ResolvedMethodName_vmholder, method.holder->mirror());
  return resolved;
}

int32_t member_flags_of(const Method& method) {
  int32_t member_flags = method.access.bits | (method.is_constructor() ? kIsConstructor : kIsMethod);
  if (method.hints.has(Hint::CallerSensitive)) member_flags |= kCallerSensitive;
  if (method.is_hidden() && release().marks_hidden_members) member_flags |= kHiddenMember;
  return member_flags;
}

void set_member_name(JavaThread& thread, Handle<Object> member, Method& method) {
  link_class(thread, *method.holder);
  CallLink link = {.method = &method, .dispatch = method.is_static() ? Dispatch::Static : Dispatch::Direct};
  if (!method.is_static() && !method.is_constructor()) set_dispatch(link, *method.holder, method);
  set_call(thread, member, link);
}

VM_NATIVES(kMemberNameNatives) = {
    {"java/lang/invoke/MethodHandleNatives",
     {
         {"registerNatives", direct<do_nothing>},
         {"resolve", direct<resolve>},
         {"init", direct<init_from_reflected>},
         {"expand", direct<expand>},
         {"objectFieldOffset", direct<offset_of_member>},
         {"staticFieldOffset", direct<offset_of_member>},
         {"staticFieldBase", direct<static_member_base>},
         {"getMemberVMInfo", direct<vm_info>},
         {"setCallSiteTargetNormal", direct<set_call_site_target>},
         {"setCallSiteTargetVolatile", direct<set_call_site_target>},
         {"clearCallSiteContext", direct<clear_call_site_context>},
         {"getNamedCon", direct<named_constant>},
     }},
};

}  // namespace minispot
