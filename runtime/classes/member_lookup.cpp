#include "runtime/classes/member_lookup.h"

#include <algorithm>
#include <unordered_set>
#include <vector>

#include "base/java_release.h"
#include "classfile/descriptor.h"
#include "runtime/classes/access.h"
#include "runtime/classes/class.h"
#include "runtime/classes/dictionary.h"
#include "runtime/classes/dispatch.h"
#include "runtime/classes/initialization.h"
#include "runtime/classes/loader.h"
#include "runtime/classes/method_handles.h"
#include "runtime/exceptions.h"

namespace minispot {
namespace {

std::string describe_field(const Field& field) {
  return fmt::format("field {}.{}", field.holder->java_name(), field.name);
}

// Unlike resolution, this passes over static methods. `resolved` is a member of a supertype of `start`.
Method* select_from_superclass(Class& start, const Method& resolved) {
  for (const Class* holder = &start; holder != nullptr; holder = holder->super) {
    Method* method = holder->find_method(resolved.name, resolved.descriptor);
    if (method != nullptr && !method->is_static()) return method;
  }
  return lookup_in_interfaces(start, resolved.name, resolved.descriptor).method;
}

// One attempt to link a member. Each check says whether it passed. Without a thread nobody reads the messages, and
// making them would touch the heap.
class MemberLinker {
 public:
  MemberLinker(JavaThread* thread, const MemberReference& reference, LinkError& error)
      : thread_(thread),
        reference_(reference),
        named_(*reference.klass),
        accessor_(reference.accessor),
        error_(error) {}

  Field* link_field(bool is_static) {
    Field* field = find_field();
    if (field == nullptr) return nullptr;
    const auto member = [&] { return describe_field(*field); };
    if (!check_access(*field->holder, field->access, member)) return nullptr;
    if (field->is_static() != is_static) {
      fail_incompatible([&] {
        return fmt::format("Expected {}static field {}.{}", is_static ? "" : "non-", named_.java_name(), field->name);
      });
      return nullptr;
    }
    return check_loaders(*field->holder, member) ? field : nullptr;
  }

  Field* link_field_of_handle() {
    Field* field = find_field();
    return field != nullptr && check_loaders(*field->holder, [&] { return describe_field(*field); }) ? field : nullptr;
  }

  bool link_call(PoolUse use, CallLink& link) {
    if (!check_class_kind(use) || !link_named_class()) return false;
    Method* method = find_method();
    if (method == nullptr) return fail(KnownClass::NoSuchMethodError, [&] { return describe_missing_method(); });

    const auto member = [&] { return fmt::format("method '{}'", method->declaration()); };
    const bool is_array_clone = named_.is_array() && method->name == "clone";
    if (!is_array_clone && !check_access(*method->holder, method->access, member)) return false;
    const bool takes_any_descriptor = method->is_linker() || is_signature_polymorphic(*method);
    if (!takes_any_descriptor && !check_loaders(*method->holder, member) && !agrees_with_rival(*method)) return false;
    if (!check_static(*method, use)) return false;

    if (use == PoolUse::InvokeSpecial) return link_special(*method, link);
    set_dispatch(link, named_, *method);
    return true;
  }

 private:
  bool fail(KnownClass kind, FunctionRef<std::string()> message) {
    if (thread_ != nullptr) error_ = {kind, message()};
    return false;
  }
  bool fail_incompatible(FunctionRef<std::string()> message) {
    return fail(KnownClass::IncompatibleClassChangeError, message);
  }

  Field* find_field() {
    Field* field = lookup_field(named_, reference_.name, reference_.descriptor);
    const auto message = [&] {
      if (!wording().describes_missing_field) return std::string(reference_.name);
      const Class& searched = named_.is_array() ? *named_.super : named_;
      return fmt::format("Class {} does not have member field '{} {}'", searched.java_name(),
                         source_type_name(reference_.descriptor), reference_.name);
    };
    if (field == nullptr) fail(KnownClass::NoSuchFieldError, message);
    return field;
  }

  bool link_named_class() {
    if (thread_ != nullptr) link_class(*thread_, named_);
    return named_.is_linked();
  }

  bool check_class_kind(PoolUse use) {
    if (use == PoolUse::InvokeVirtual && named_.is_interface()) {
      return fail_incompatible(
          [&] { return fmt::format("Found interface {}, but class was expected", named_.java_name()); });
    }
    if (use == PoolUse::InvokeInterface && !named_.is_interface()) {
      return fail_incompatible(
          [&] { return fmt::format("Found class {}, but interface was expected", named_.java_name()); });
    }
    return true;
  }

  Method* find_method() {
    if (reference_.name == "<init>") return named_.find_method(reference_.name, reference_.descriptor);
    if (Method* declared = find_signature_polymorphic(named_, reference_.name)) {
      Method* linker = linker_method(*declared, reference_.descriptor);
      return linker != nullptr ? linker : declared;
    }
    return lookup_method(named_, reference_.name, reference_.descriptor);
  }

  std::string describe_missing_method() const {
    const Method* inherited =
        lookup_method(named_.is_interface() ? *named_.super : named_, reference_.name, reference_.descriptor);
    if (reference_.name != "<init>" || inherited == nullptr) {
      return fmt::format("'{}'", method_declaration(named_, reference_.name, reference_.descriptor));
    }
    // "Square: method 'void <init>(int)' not found", where only a superclass has that constructor.
    const std::string declaration = inherited->declaration();
    return fmt::format("{}: method 'void {}' not found", named_.java_name(),
                       declaration.substr(declaration.find("<init>")));
  }

  bool check_static(const Method& method, PoolUse use) {
    if (method.is_static() == (use == PoolUse::InvokeStatic)) return true;
    const char* wanted = use == PoolUse::InvokeStatic    ? "Expected static method"
                         : use == PoolUse::InvokeVirtual ? "Expecting non-static method"
                                                         : "Expected instance not static method";
    return fail_incompatible(
        [&] { return fmt::format("{} '{}'", wanted, method_declaration(named_, method.name, method.descriptor)); });
  }

  bool check_access(Class& holder, AccessFlags access, FunctionRef<std::string()> member) {
    if (accessor_ == nullptr || can_access_member(thread_, *accessor_, named_, holder, access.bits)) return true;
    return fail(KnownClass::IllegalAccessError, [&] {
      const char* visibility = access.is_protected() ? "protected " : access.is_private() ? "private " : "";
      return fmt::format("class {} tried to access {}{} ({})", accessor_->java_name(), visibility, member(),
                         describe_origins(*accessor_, holder));
    });
  }

  bool check_loaders(const Class& holder, FunctionRef<std::string()> member) {
    if (accessor_ == nullptr || !reference_.constrains_loaders) return true;
    Loader& own = *accessor_->loader;
    if (thread_ == nullptr) return loaders_agree(own, *holder.loader, reference_.descriptor);
    const std::string_view type = constrain_loaders(own, *holder.loader, reference_.descriptor);
    return type.empty() || fail(KnownClass::LinkageError, [&] { return describe_violation(holder, member(), type); });
  }

  std::string describe_violation(const Class& holder, std::string_view member, std::string_view type) const {
    const bool is_method = reference_.descriptor.starts_with('(');
    const std::string type_name = dotted_name(type);
    return fmt::format(
        "loader constraint violation: when resolving {} the class loader {} of the current class, {}, and the class "
        "loader {} for the {}'s defining class, {}, have different Class objects for {} ({}; {})",
        is_method ? std::string(member) : fmt::format("field \"{}\" of type {},", reference_.name, type_name),
        describe(*accessor_->loader), accessor_->name, describe(*holder.loader), is_method ? "method" : "field",
        holder.name, is_method ? fmt::format("the type {} used in the signature", type) : "type " + type_name,
        describe_origin_and_parent(*accessor_), describe_origin_and_parent(holder));
  }

  // Of conflicting default methods either could have been resolved, and whatever overrides them agrees with both.
  bool agrees_with_rival(const Method& resolved) {
    if (!resolved.holder->is_interface() || resolved.holder == &named_) return false;
    const Method* rival = lookup_in_interfaces(named_, resolved.name, resolved.descriptor).rival;
    return rival != nullptr &&
           check_loaders(*rival->holder, [&] { return fmt::format("method '{}'", rival->declaration()); });
  }

  // JVMS 6.5, invokespecial.
  bool link_special(Method& resolved, CallLink& link) {
    link.dispatch = Dispatch::Direct;
    link.is_special = true;
    link.method = &resolved;
    if (resolved.is_constructor()) return true;

    Class* start = &named_;
    if (accessor_ != nullptr && accessor_ != &named_ && !accessor_->is_magic_accessor) {
      if (named_.is_interface() && std::ranges::count(accessor_->interfaces, &named_) == 0) {
        return fail_incompatible([&] {
          return fmt::format("Interface method reference: '{}', is in an indirect superinterface of {}",
                             resolved.declaration(), accessor_->java_name());
        });
      }
      if (!named_.is_interface() && !resolved.access.is_private() && accessor_->is_subtype_of(named_))
        start = accessor_->super;
    }
    if (accessor_ != nullptr && accessor_->is_interface()) link.required_receiver = accessor_;
    if (start != &named_) link.method = select_from_superclass(*start, resolved);

    Method& selected = *link.method;
    if (selected.holder->is_interface() && selected.holder != start) {
      const InheritedMethod inherited = lookup_in_interfaces(*start, selected.name, selected.descriptor);
      if (inherited.rival != nullptr) return fail_incompatible([&] { return inherited.conflict_message(); });
    }
    return !selected.is_abstract() ||
           fail(KnownClass::AbstractMethodError, [&] { return fmt::format("'{}'", selected.declaration()); });
  }

  JavaThread* thread_;
  const MemberReference& reference_;
  Class& named_;
  Class* accessor_;
  LinkError& error_;
};

// Without `searched`, a stack of diamonds would take exponential time.
Field* lookup_field_in_interfaces(const Class& klass, std::string_view name, std::string_view descriptor,
                                  std::unordered_set<const Class*>& searched) {
  for (Class* interface : klass.interfaces) {
    if (!searched.insert(interface).second) continue;
    if (Field* field = interface->find_field(name, descriptor)) return field;
    if (Field* field = lookup_field_in_interfaces(*interface, name, descriptor, searched)) return field;
  }
  return nullptr;
}

}  // namespace

Field* lookup_field(Class& klass, std::string_view name, std::string_view descriptor) {
  std::unordered_set<const Class*> searched;
  for (const Class* holder = &klass; holder != nullptr; holder = holder->super) {
    if (Field* field = holder->find_field(name, descriptor)) return field;
    if (Field* field = lookup_field_in_interfaces(*holder, name, descriptor, searched)) return field;
  }
  return nullptr;
}

Method* lookup_method(Class& klass, std::string_view name, std::string_view descriptor) {
  for (const Class* holder = &klass; holder != nullptr; holder = holder->super) {
    Method* method = holder->find_method(name, descriptor);
    // An interface has only the public instance methods of Object.
    const bool needs_public = klass.is_interface() && holder != &klass;
    if (method != nullptr && (!needs_public || (method->access.is_public() && !method->is_static()))) return method;
  }
  return lookup_in_interfaces(klass, name, descriptor).method;
}

InheritedMethod lookup_in_interfaces(const Class& klass, std::string_view name, std::string_view descriptor) {
  std::vector<Method*> candidates;
  for (const Class* supertype : klass.secondaries()) {
    Method* method = supertype->is_interface() ? supertype->find_method(name, descriptor) : nullptr;
    if (method != nullptr && !method->is_statically_bound()) candidates.push_back(method);
  }
  InheritedMethod result;
  for (Method* candidate : candidates) {
    const auto is_more_specific = [&](const Method* other) {
      return other != candidate && other->holder->is_subtype_of(*candidate->holder);
    };
    if (std::ranges::any_of(candidates, is_more_specific)) continue;
    if (result.method == nullptr || result.method->is_abstract()) {
      result.method = candidate;
    } else if (!candidate->is_abstract()) {
      result.rival = candidate;
    }
  }
  return result;
}

std::string InheritedMethod::conflict_message() const {
  return fmt::format("Conflicting default methods: {}.{} {}.{}", method->holder->name, method->name,
                     rival->holder->name, rival->name);
}

void LinkError::raise(JavaThread& thread) const { throw_new(thread, kind, message); }

Field* link_field(JavaThread* thread, const MemberReference& reference, bool is_static, LinkError& error) {
  return MemberLinker(thread, reference, error).link_field(is_static);
}

Field* link_field_of_handle(JavaThread& thread, const MemberReference& reference, LinkError& error) {
  return MemberLinker(&thread, reference, error).link_field_of_handle();
}

bool link_call(JavaThread* thread, const MemberReference& reference, PoolUse use, CallLink& link, LinkError& error) {
  return MemberLinker(thread, reference, error).link_call(use, link);
}

void set_dispatch(CallLink& link, Class& named, Method& method) {
  link.method = &method;
  if (method.is_static()) {
    link.dispatch = Dispatch::Static;
    return;
  }
  if (method.is_statically_bound() || named.is_array()) {
    link.dispatch = Dispatch::Direct;
  } else if (method.holder->is_interface()) {
    link.dispatch = Dispatch::Interface;
    link.selector = selector_for(named, method);
    return;
  } else {
    link.dispatch = Dispatch::Virtual;
    link.vtable_offset = Class::vtable_offset(method.vtable_index);
  }
  if (named.is_interface()) link.required_receiver = &named;
}

}  // namespace minispot
