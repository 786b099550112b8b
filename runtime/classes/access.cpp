#include "runtime/classes/access.h"

#include <fmt/core.h>

#include "base/flags.h"
#include "classfile/descriptor.h"
#include "runtime/classes/class.h"
#include "runtime/classes/known_fields.h"
#include "runtime/classes/loader.h"
#include "runtime/classes/modules.h"
#include "runtime/classes/resolution.h"
#include "runtime/exceptions.h"
#include "runtime/threads/java_thread.h"

namespace minispot {
namespace {

std::string describe(const Module& module) {
  if (module.is_named()) return fmt::format("module {}", module.name);
  Object* object = decode(*module.object);
  JavaThread* thread = JavaThread::current();
  if (object == nullptr || thread == nullptr) return "unnamed module";
  return fmt::format("unnamed module @0x{:x}", thread->identity_hash(object));
}

std::string describe_place(const Class& klass) {
  const Module& module = klass.module();
  const bool shows_version = !module.version.empty() && !module.location.starts_with("jrt:/");
  const std::string place = !module.is_named() ? "unnamed module"
                            : shows_version    ? fmt::format("module {}@{}", module.name, module.version)
                                               : describe(module);
  return fmt::format("{} of loader {}", place, describe(*klass.loader));
}

bool lists_as_member(const Class& host, const Class& member) {
  return host.file != nullptr && in_same_package(host, member) &&
         host.pool().lists_class(host.file->nest_members, member.name);
}

Class& find_nest_host(JavaThread& thread, Class& klass) {
  if (klass.file == nullptr || klass.is_hidden || klass.file->nest_host_index == 0) return klass;
  try {
    Class& claimed = *resolve_class(thread, klass.first_edition, klass.file->nest_host_index);
    return lists_as_member(claimed, klass) ? claimed : klass;
  } catch (const JavaException&) {
    HandleScope scope(thread);
    const Handle<Object> thrown = scope.keep(take_pending_exception(thread));
    if (is_throwable_of(thread, thrown, KnownClass::VirtualMachineError)) throw_object(thread, thrown.get());
    return klass;
  }
}

// Null if it cannot be told without loading a class.
Class* peek_nest_host(Class& klass) {
  if (Class* host = klass.nest_host) return host;
  if (klass.is_hidden || klass.file->nest_host_index == 0) return &klass;
  Class* claimed = peek_class(klass.first_edition, klass.file->nest_host_index);
  return claimed != nullptr && lists_as_member(*claimed, klass) ? claimed : nullptr;
}

bool are_nestmates(JavaThread* thread, Class& a, Class& b) {
  if (thread != nullptr) return &nest_host_of(*thread, a) == &nest_host_of(*thread, b);
  const Class* host = peek_nest_host(a);
  return host != nullptr && host == peek_nest_host(b);
}

bool have_one_origin(const Class& one, const Class& other) {
  const auto domain_of = [](const Class& klass) {
    return klass.mirror()->get_ref(known_fields.Class_protectionDomain);
  };
  return one.loader == other.loader && !one.loader->is_boot() && domain_of(one) == domain_of(other);
}

}  // namespace

bool in_same_package(const Class& a, const Class& b) { return a.package == b.package; }

bool can_access_class(const Class& accessor, const Class& target) {
  if (accessor.is_magic_accessor || in_same_package(accessor, target)) return true;
  return target.access.is_public() && can_read(accessor.module(), target.module()) &&
         is_exported_to(*target.package, accessor.module());
}

std::string why_class_is_inaccessible(const Class& accessor, const Class& target) {
  if (!target.access.is_public()) {
    return fmt::format("failed to access class {} from class {} ({})", target.java_name(), accessor.java_name(),
                       describe_origins(target, accessor));
  }
  const std::string from = describe(accessor.module());
  const std::string to = describe(target.module());
  const std::string reason =
      can_read(accessor.module(), target.module())
          ? fmt::format("{} does not export {} to {}", to, dotted_name(target.package->name), from)
          : fmt::format("{} does not read {}", from, to);
  return fmt::format("class {} (in {}) cannot access class {} (in {}) because {}", accessor.java_name(), from,
                     target.java_name(), to, reason);
}

std::string why_supertype_is_inaccessible(const Class& klass, const Class& supertype) {
  if (supertype.access.is_public()) {
    return fmt::format("{} check failed: {}", supertype.is_interface() ? "superinterface" : "superclass access",
                       why_class_is_inaccessible(klass, supertype));
  }
  const char* kind = supertype.is_interface()      ? "superinterface"
                     : supertype.is_instantiable() ? "superclass"
                                                   : "abstract superclass";
  return fmt::format("class {} cannot access its {} {} ({})", klass.java_name(), kind, supertype.java_name(),
                     describe_origins(klass, supertype));
}

bool can_access_member(JavaThread* thread, Class& accessor, Class& named, Class& holder, uint16_t access_flags) {
  const AccessFlags access{access_flags};
  if (access.is_public() || &accessor == &holder || accessor.is_magic_accessor) return true;
  if (flags.RelaxAccessControlCheck && have_one_origin(accessor, holder)) return true;
  if (!in_same_package(accessor, holder)) {
    if (!access.is_protected() || !accessor.is_subtype_of(holder)) return false;
    return access.is_static() || accessor.is_subtype_of(named) || named.is_subtype_of(accessor);
  }
  return !access.is_private() || are_nestmates(thread, accessor, holder);
}

Class& nest_host_of(JavaThread& thread, Class& klass) {
  if (klass.nest_host == nullptr) klass.nest_host = &find_nest_host(thread, klass);
  return *klass.nest_host;
}

const char* describe_kind(const Class& klass) {
  return klass.is_interface() ? "interface" : klass.is_instantiable() ? "class" : "abstract class";
}

std::string describe_origin(const Class& klass) {
  return fmt::format("{} is in {}", klass.java_name(), describe_place(klass));
}

std::string describe_origin_and_parent(const Class& klass) {
  if (klass.loader->resolver().is_builtin) return describe_origin(klass);
  Object* parent = klass.loader->java_object()->get_ref(known_fields.ClassLoader_parent);
  return fmt::format("{}, parent loader {}", describe_origin(klass), describe(loader_of(parent)));
}

std::string describe_origins(const Class& a, const Class& b) {
  if (&a.module() != &b.module()) return fmt::format("{}; {}", describe_origin(a), describe_origin(b));
  return fmt::format("{} and {} are in {}", a.java_name(), b.java_name(), describe_place(b));
}

}  // namespace minispot
