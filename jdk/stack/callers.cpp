// The natives that ask who is calling: for caller-sensitive methods, serialization and access control.
#include "jdk/java_objects.h"
#include "jdk/vm_natives.h"
#include "runtime/classes/intrinsics.h"
#include "runtime/classes/known_fields.h"
#include "runtime/classes/loader.h"
#include "runtime/code/stack_walk.h"

namespace minispot {
namespace {

Class* caller_class(JavaThread& thread) {
  JavaFrames frames(thread);
  frames.next();  // Reflection.getCallerClass
  if (frames.done() || !frames.method().hints.has(Hint::CallerSensitive)) {
    throw_new(thread, KnownClass::InternalError, "CallerSensitive annotation expected at frame 1");
  }
  for (frames.next(); !frames.done(); frames.next()) {
    if (!frames.method().only_forwards_calls()) return frames.method().holder;
  }
  return nullptr;
}

Class* static_caller_class(JavaThread& thread, Unused /*reflection*/) { return caller_class(thread); }

RefArray* class_context(JavaThread& thread) {
  std::vector<Class*> classes;
  for (JavaFrames frames(thread); !frames.done(); frames.next()) {
    const Method& method = frames.method();
    if (!method.only_forwards_calls() && !method.is_native()) classes.push_back(method.holder);
  }
  return new_class_array(thread, classes);
}

Object* latest_user_defined_loader(JavaThread& thread) {
  for (JavaFrames frames(thread); !frames.done(); frames.next()) {
    const Class& holder = *frames.method().holder;
    if (!holder.loader->is_boot() && !holder.loader->is_platform && !holder.is_magic_accessor) {
      return holder.loader->java_object();
    }
  }
  return nullptr;
}

// The code on the stack, down to the nearest doPrivileged.
struct StackDomains {
  void add(HandleScope& scope, const Object* mirror) {
    Object* domain = mirror->get_ref(known_fields.Class_protectionDomain);
    auto is_same = [&](Handle<Object> other) { return other.get() == domain; };
    if (domain != nullptr && std::none_of(domains.begin(), domains.end(), is_same)) {
      domains.push_back(scope.keep(domain));
    }
  }

  std::vector<Handle<Object>> domains;
  bool is_privileged = false;
  Handle<Object> privileged_context;
};

StackDomains find_stack_domains(JavaThread& thread, HandleScope& scope) {
  // The parameters of AccessController.executePrivileged.
  constexpr int kContextLocal = 1;
  constexpr int kCallerLocal = 2;
  StackDomains found;
  for (JavaFrames frames(thread); !frames.done() && !found.is_privileged; frames.next()) {
    if (frames.method().intrinsic != Intrinsic::ExecutePrivileged) {
      found.add(scope, frames.method().holder->mirror());
      continue;
    }
    found.is_privileged = true;
    found.privileged_context = scope.keep(frames.reference_local(kContextLocal));
    if (Object* caller = frames.reference_local(kCallerLocal)) found.add(scope, caller);
  }
  return found;
}

// Null stands for privileged code of the system alone.
Object* stack_context(JavaThread& thread, Unused /*klass*/) {
  HandleScope scope(thread);
  StackDomains found = find_stack_domains(thread, scope);
  if (found.domains.empty() && found.is_privileged && !found.privileged_context) return nullptr;
  Handle<RefArray> domains;
  if (!found.domains.empty()) {
    domains = scope.keep(new_object_array(thread, jdk_class(thread, "java/security/ProtectionDomain"), found.domains));
  }
  Object* context = new_jdk_instance(thread, "java/security/AccessControlContext");
  write_field(context, "context", domains);
  write_field(context, "privilegedContext", found.privileged_context);
  write_field(context, "isPrivileged", found.is_privileged);
  write_field(context, "isAuthorized", true);
  return context;
}

Object* inherited_context(JavaThread& thread, Unused /*klass*/) {
  return thread.running_object()->get_ref(known_fields.Thread_inheritedAccessControlContext);
}

// The first argument after `this` of the newest frame that has bound scoped values.
Object* scoped_value_bindings(JavaThread& thread, Unused /*klass*/) {
  constexpr int kBindingsLocal = 1;
  for (JavaFrames frames(thread); !frames.done(); frames.next()) {
    const Intrinsic intrinsic = frames.method().intrinsic;
    if (intrinsic == Intrinsic::ThreadRunWith || intrinsic == Intrinsic::CarrierRunWith) {
      return frames.reference_local(kBindingsLocal);
    }
  }
  return nullptr;
}

void keep_for_stack_walk(JavaThread& /*thread*/, Unused /*klass*/, Unused /*value*/) {}

}  // namespace

VM_NATIVES(kCallerNatives) = {
    {"jdk/internal/reflect/Reflection", {{"getCallerClass", direct<static_caller_class>}}},
    {"java/security/AccessController", {{"ensureMaterializedForStackWalk", direct<keep_for_stack_walk>}}},
};

JVM_EXPORT(GetCallerClass, caller_class);
JVM_EXPORT(FindScopedValueBindings, scoped_value_bindings);
JVM_EXPORT(GetClassContext, class_context);
JVM_EXPORT(LatestUserDefinedLoader, latest_user_defined_loader);
JVM_EXPORT(GetStackAccessControlContext, stack_context);
JVM_EXPORT(GetInheritedAccessControlContext, inherited_context);

}  // namespace minispot
