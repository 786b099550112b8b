#include "runtime/classes/method_handles.h"

#include <map>
#include <mutex>

#include "classfile/descriptor.h"
#include "runtime/calls.h"
#include "runtime/classes/access.h"
#include "runtime/classes/class_builder.h"
#include "runtime/classes/initialization.h"
#include "runtime/classes/known_fields.h"
#include "runtime/classes/loader.h"
#include "runtime/classes/member_lookup.h"
#include "runtime/classes/resolution.h"
#include "runtime/classes/strings.h"
#include "runtime/code/stack_overflow.h"
#include "runtime/exceptions.h"
#include "runtime/memory/allocation.h"
#include "runtime/threads/java_thread.h"

namespace minispot {
namespace {

// The static methods of MethodHandleNatives that link for the VM.
struct Upcall {
  std::string_view name;
  std::string_view descriptor;
};
constexpr Upcall kFindMethodType{"findMethodHandleType",
                                 "(Ljava/lang/Class;[Ljava/lang/Class;)Ljava/lang/invoke/MethodType;"};
constexpr Upcall kLinkHandle{
    "linkMethodHandleConstant",
    "(Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;Ljava/lang/Object;)Ljava/lang/invoke/MethodHandle;"};
constexpr Upcall kLinkMethod{
    "linkMethod",
    "(Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;Ljava/lang/Object;[Ljava/lang/Object;)"
    "Ljava/lang/invoke/MemberName;"};

Object* call(JavaThread& thread, const Upcall& upcall, Arguments arguments) {
  return call_static(thread, *known_class(KnownClass::MethodHandleNatives), upcall.name, upcall.descriptor, arguments)
      .as_object();
}

std::optional<MethodKind> linker_kind_of(std::string_view name) {
  if (name == "invokeBasic") return MethodKind::InvokeBasic;
  if (name == "linkToStatic") return MethodKind::LinkToStatic;
  if (name == "linkToSpecial") return MethodKind::LinkToSpecial;
  if (name == "linkToVirtual") return MethodKind::LinkToVirtual;
  if (name == "linkToInterface") return MethodKind::LinkToInterface;
  if (name == "linkToNative") return MethodKind::LinkToNative;
  return std::nullopt;
}

// References become Object, and small integers int.
std::string erase(std::string_view descriptor) {
  std::string erased = "(";
  const auto append = [&](BasicType type) {
    erased += letter_of(stack_type_of(type));
    if (type == BasicType::Reference) erased += "java/lang/Object;";
  };
  for (const std::string_view parameter : Parameters(descriptor)) append(type_of_descriptor(parameter));
  erased += ')';
  append(return_type(descriptor));
  return erased;
}

Class& load_accessible_class(JavaThread& thread, Class& user, std::string_view descriptor) {
  Class& klass = *load_class_of_descriptor(thread, user, descriptor);
  if (can_access_class(user, klass)) return klass;
  throw_new(thread, KnownClass::IllegalAccessError, why_class_is_inaccessible(user, klass.innermost_element()));
}

// A MethodType for a method's descriptor, and a Class for a field's.
Object* make_type(JavaThread& thread, Class& user, std::string_view descriptor) {
  return descriptor.starts_with('(') ? make_method_type(thread, user, descriptor)
                                     : load_accessible_class(thread, user, descriptor).mirror();
}

// Null for none; a single one as itself, where the library can tell it from a list; otherwise an Object[].
Object* resolve_bootstrap_arguments(JavaThread& thread, Edition& user, const IndexList& indices) {
  if (indices.empty()) return nullptr;
  HandleScope scope(thread);
  const Handle<RefArray> arguments = scope.keep(new_array_of(thread, KnownClass::Object, indices.size()));
  for (size_t i = 0; i < indices.size(); i++) {
    const Object* argument = resolve_constant_object(thread, user, indices[i]);
    arguments->store(static_cast<int32_t>(i), argument);
  }
  Object* first = arguments->at(0);
  return indices.size() == 1 && first != nullptr && !first->klass()->is_array() ? first : arguments.get();
}

// A loader or a security manager may throw anything, but linking fails only with an Error (JVMS 5.4.3.6).
[[noreturn]] void throw_as_error(JavaThread& thread) {
  HandleScope scope(thread);
  const Handle<Object> thrown = scope.keep(take_pending_exception(thread));
  if (is_throwable_of(thread, thrown, KnownClass::Error)) throw_object(thread, thrown.get());
  Class& wrapper = *load_class(thread, boot_loader(), "java/lang/BootstrapMethodError");
  throw_object(thread, construct(thread, wrapper, "(Ljava/lang/Throwable;)V", {thrown}));
}

// What a Dynamic or an InvokeDynamic entry gives its bootstrap method.
struct Bootstrap {
  Bootstrap(JavaThread& thread, HandleScope& scope, Edition& user, int index) {
    // A constant may be its own argument, and no Java frame would be there to notice.
    require_stack(thread);
    try {
      const PoolView& pool = user.pool();
      const BootstrapMethod& entry = user.file->bootstrap_methods[pool.bootstrap_position(index)];
      method = Handle<Object>(resolve_constant(thread, user, entry.handle_index));
      name = scope.keep(intern_string(thread, pool.member_name(index)));
      type = scope.keep(make_type(thread, *user.klass, pool.member_descriptor(index)));
      arguments = scope.keep(resolve_bootstrap_arguments(thread, user, entry.arguments));
    } catch (const JavaException&) {
      throw_as_error(thread);
    }
  }

  Handle<Object> method;
  Handle<Object> name;
  Handle<Object> type;
  Handle<Object> arguments;
};

// linkCallSite or linkDynamicConstant. Their descriptors differ between releases: some take the pool index.
Object* call_with_bootstrap(JavaThread& thread, std::string_view name, Edition& user, int index,
                            const Bootstrap& bootstrap, Handle<RefArray> appendix_box = {}) {
  Class& natives = *known_class(KnownClass::MethodHandleNatives);
  initialize_class(thread, natives);
  const auto linker = std::ranges::find(natives.methods, name, &Method::name);
  if (linker == natives.methods.end()) fatal("the JDK's class {} has no method {}", natives.name, name);
  std::vector<JavaValue> arguments = {user.klass->mirror(), bootstrap.method, bootstrap.name, bootstrap.type,
                                      bootstrap.arguments};
  if (linker->signature.types[1] == BasicType::Int) arguments.insert(arguments.begin() + 1, index);
  if (appendix_box) arguments.emplace_back(appendix_box);
  GUARANTEE(arguments.size() == linker->signature.count);
  return call_method(thread, *linker, arguments).as_object();
}

// The library would turn most of a member's linkage errors into IllegalAccessError.
void check_handle_target(JavaThread& thread, const MemberReference& target, HandleKind kind) {
  LinkError error;
  if (kind < HandleKind::InvokeVirtual && link_field_of_handle(thread, target, error) == nullptr) error.raise(thread);
  if (kind < HandleKind::InvokeVirtual || find_signature_polymorphic(*target.klass, target.name) != nullptr) return;
  CallLink link;
  if (!link_call(&thread, target, use_of(kind), link, error)) error.raise(thread);
}

void set_adapter(JavaThread& thread, Edition& user, Object* member_name, const RefArray* appendix_box, CallLink& link) {
  link.method = method_of_member_name(member_name);
  if (Object* appendix = appendix_box->at(0)) link.appendix = user.owner->keep(appendix);
  user.owner->keep(link.method->holder->mirror());
  initialize_class(thread, *link.method->holder);
}

}  // namespace

PoolUse use_of(HandleKind kind) {
  switch (kind) {
    case HandleKind::InvokeStatic: return PoolUse::InvokeStatic;
    case HandleKind::InvokeVirtual: return PoolUse::InvokeVirtual;
    case HandleKind::InvokeInterface: return PoolUse::InvokeInterface;
    default: return PoolUse::InvokeSpecial;
  }
}

bool is_signature_polymorphic(const Method& method) {
  const Class& holder = *method.holder;
  return method.access.is_native() && method.access.is_varargs() && holder.loader->is_boot() &&
         (holder.name == name_of(KnownClass::MethodHandle) || holder.name == name_of(KnownClass::VarHandle));
}

Method* find_signature_polymorphic(Class& klass, std::string_view name) {
  if (&klass != known_class(KnownClass::MethodHandle) && &klass != known_class(KnownClass::VarHandle)) return nullptr;
  for (Method& method : klass.methods) {
    if (method.name == name && is_signature_polymorphic(method)) return &method;
  }
  return nullptr;
}

Method* linker_method(Method& declared, std::string_view descriptor) {
  const std::optional<MethodKind> kind = linker_kind_of(declared.name);
  if (!kind) return nullptr;
  static std::mutex lock;
  static std::map<std::pair<MethodKind, std::string>, Method*> linkers;
  const std::string erased = erase(descriptor);
  const std::lock_guard guard(lock);
  Method*& linker = linkers[{*kind, erased}];
  if (linker == nullptr) {
    MetadataArena& arena = boot_loader().arena;
    linker = arena.make<Method>();
    derive_method(*linker, declared, *kind, arena.copy(erased));
  }
  return linker;
}

Method* method_of_member_name(Object* member_name) {
  const Object* resolved = member_name->get_ref(known_fields.MemberName_method);
  return resolved != nullptr
             ? from_low_address<Method>(resolved->get<uint32_t>(known_fields.ResolvedMethodName_vmtarget))
             : nullptr;
}

Method* entry_of_method_handle(Object* method_handle) {
  Object* entry = method_handle->get_ref(known_fields.MethodHandle_form)->get_ref(known_fields.LambdaForm_vmentry);
  return entry != nullptr ? method_of_member_name(entry) : nullptr;
}

Object* make_method_type(JavaThread& thread, Class& user, std::string_view descriptor) {
  HandleScope scope(thread);
  const Handle<RefArray> parameters = scope.keep(new_array_of(thread, KnownClass::Class, parameter_count(descriptor)));
  int32_t position = 0;
  for (const std::string_view parameter : Parameters(descriptor)) {
    const Class& klass = load_accessible_class(thread, user, parameter);
    parameters->store(position++, klass.mirror());
  }
  const Class& result = load_accessible_class(thread, user, return_descriptor(descriptor));
  return call(thread, kFindMethodType, {result.mirror(), parameters});
}

std::string descriptor_of_method_type(Object* method_type) {
  const auto* parameters = method_type->get_ref<RefArray>(known_fields.MethodType_ptypes);
  std::string descriptor = "(";
  for (int32_t i = 0; i < parameters->length(); i++) descriptor += class_of_mirror(parameters->at(i))->descriptor();
  return descriptor + ')' + class_of_mirror(method_type->get_ref(known_fields.MethodType_rtype))->descriptor();
}

Object* make_method_handle_constant(JavaThread& thread, Edition& user, int index) {
  const PoolView& pool = user.pool();
  const int member = pool.handle_member_index(index);
  Class& holder = *resolve_class(thread, user, pool.member_class_index(member));
  if (pool.tag(member) != PoolTag::Fieldref &&
      holder.is_interface() != (pool.tag(member) == PoolTag::InterfaceMethodref)) {
    throw_formatted(
        thread, KnownClass::IncompatibleClassChangeError,
        "Inconsistent constant pool data in classfile for class {}. Method '{}' at index {} has the wrong tag",
        user.klass->name, method_declaration(holder, pool.member_name(member), pool.member_descriptor(member)), index);
  }
  HandleScope scope(thread);
  const Handle<Object> name = scope.keep(intern_string(thread, pool.member_name(member)));
  check_handle_target(thread, {&holder, pool.member_name(member), pool.member_descriptor(member), user.klass},
                      pool.handle_kind(index));
  const Handle<Object> type = scope.keep(make_type(thread, *user.klass, pool.member_descriptor(member)));
  return call(thread, kLinkHandle,
              {user.klass->mirror(), static_cast<int32_t>(pool.handle_kind(index)), holder.mirror(), name, type});
}

Object* make_dynamic_constant(JavaThread& thread, Edition& user, int index) {
  HandleScope scope(thread);
  const Bootstrap bootstrap(thread, scope, user, index);
  return call_with_bootstrap(thread, "linkDynamicConstant", user, index, bootstrap);
}

void link_dynamic_call(JavaThread& thread, Edition& user, int index, CallLink& link) {
  HandleScope scope(thread);
  const Bootstrap bootstrap(thread, scope, user, index);
  const Handle<RefArray> appendix_box = scope.keep(new_array_of(thread, KnownClass::Object, 1));
  Object* adapter = call_with_bootstrap(thread, "linkCallSite", user, index, bootstrap, appendix_box);
  link.dispatch = Dispatch::Static;
  set_adapter(thread, user, adapter, appendix_box.get(), link);
}

void link_polymorphic_call(JavaThread& thread, Edition& user, Method& declared, std::string_view descriptor,
                           CallLink& link) {
  HandleScope scope(thread);
  const Handle<Object> type = scope.keep(make_method_type(thread, *user.klass, descriptor));
  const Handle<Object> name = scope.keep(intern_string(thread, declared.name));
  const Handle<RefArray> appendix_box = scope.keep(new_array_of(thread, KnownClass::Object, 1));
  const auto kind = static_cast<int32_t>(HandleKind::InvokeVirtual);
  Object* adapter =
      call(thread, kLinkMethod, {user.klass->mirror(), kind, declared.holder->mirror(), name, type, appendix_box});
  link.dispatch = Dispatch::Direct;
  set_adapter(thread, user, adapter, appendix_box.get(), link);
}

}  // namespace minispot
