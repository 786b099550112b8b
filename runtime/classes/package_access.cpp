#include "runtime/classes/package_access.h"

#include <mutex>

#include "runtime/calls.h"
#include "runtime/classes/class.h"
#include "runtime/classes/known_classes.h"
#include "runtime/classes/known_fields.h"
#include "runtime/classes/loader.h"
#include "runtime/code/compiled_method.h"
#include "runtime/threads/java_thread.h"
#include "runtime/threads/safepoint.h"

namespace minispot {

// The classes that one protection domain has been given. The loader of the domain's own classes owns the record, so
// that it keeps nothing alive.
struct DomainGrants {
  Ref* domain;
  DomainGrants* next = nullptr;
  NameTable<const Class> classes = {};
};

namespace {

// Only System.setSecurityManager uses it, before it installs a manager. No native is called on that path.
constexpr std::string_view kHerald = "java/lang/System$CallersHolder";

std::mutex grants_lock;
std::atomic<bool> is_every_link_checked = false;

// Moves the record to the front: the next class is most likely wanted by the same jar.
DomainGrants& grants_of(Loader& home, Object* domain) {
  DomainGrants** link = &home.grants;
  while (*link != nullptr && decode(*(*link)->domain) != domain) link = &(*link)->next;
  DomainGrants* grants =
      *link != nullptr ? std::exchange(*link, (*link)->next) : home.arena.make<DomainGrants>(home.keep(domain));
  grants->next = std::exchange(home.grants, grants);
  return *grants;
}

bool is_granted(Loader& home, Object* domain, const Class& klass) {
  const std::lock_guard guard(grants_lock);
  return grants_of(home, domain).classes.find(klass.name) == &klass;
}

void grant(Loader& home, Object* domain, const Class& klass) {
  const bool outlives_record = klass.loader->is_builtin || home.classes.find(klass.name) == &klass;
  if (!outlives_record) return;
  const std::lock_guard guard(grants_lock);
  NameTable<const Class>& classes = grants_of(home, domain).classes;
  if (classes.find(klass.name) == nullptr) classes.add(home.arena, &klass);
}

// Constants and dynamic call sites stay, since resolving one again would give another object.
void unlink_classes_and_members(Edition& user) {
  const PoolView& pool = user.pool();
  for (size_t index = 1; index < pool.count; index++) {
    const PoolTag tag = pool.tag(index);
    const bool is_member = tag == PoolTag::Fieldref || tag == PoolTag::Methodref || tag == PoolTag::InterfaceMethodref;
    if (!is_member && (tag != PoolTag::Class || index == user.file->this_class_index)) continue;
    for (std::atomic<uint32_t>& word : user.cells[index].words) word = 0;
    user.linked_statics[index] = 0;
  }
}

void start_checking_every_link() {
  if (is_every_link_checked.exchange(true)) return;
  stop_the_world([] {
    for_each_edition([](Edition& user) {
      if (!user.klass->loader->is_boot()) unlink_classes_and_members(user);
    });
    invalidate_code("a security manager is installed", [](const CompiledMethod& /*code*/) { return true; });
  });
}

void check(JavaThread& thread, Loader& home, Handle<Object> domain, Loader& asked, const Class& given) {
  const Class& klass = given.innermost_element();
  if (!domain || asked.is_boot() || klass.is_primitive()) return;
  if (known_fields.System_security == kAbsentField) return;
  if (klass.mirror()->get_ref(known_fields.Class_protectionDomain) == domain.get()) return;
  if (has_security_manager()) {
    start_checking_every_link();
    if (is_granted(home, domain.get(), klass)) return;
    Method& ask = required_method(*known_class(KnownClass::ClassLoader), "checkPackageAccess",
                                  "(Ljava/lang/Class;Ljava/security/ProtectionDomain;)V");
    call_method(thread, ask, Arguments{asked.java_object(), klass.mirror(), domain});
  }
  grant(home, domain.get(), klass);
}

}  // namespace

void check_package_access(JavaThread& thread, const Class& user, Loader& asked, const Class& klass) {
  if (user.loader->is_boot()) return;
  HandleScope scope(thread);
  const Handle<Object> domain = scope.keep(user.mirror()->get_ref(known_fields.Class_protectionDomain));
  check(thread, user.loader->resolver(), domain, asked, klass);
}

void check_supertype_package(JavaThread& thread, Loader& definer, Handle<Object> domain, const Class& supertype) {
  check(thread, definer.resolver(), domain, definer, supertype);
}

bool has_security_manager() {
  const int32_t offset = known_fields.System_security;
  return offset != kAbsentField && known_class(KnownClass::System)->mirror()->get_ref(offset) != nullptr;
}

bool may_link_unchecked(const Class& user) { return user.loader->is_boot() || !is_every_link_checked; }

void watch_for_security_manager(const Class& klass) {
  if (klass.name == kHerald && known_fields.System_security != kAbsentField) start_checking_every_link();
}

}  // namespace minispot
