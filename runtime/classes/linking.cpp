// Makes a loaded class ready to run (JVMS 5.4). Threads may race here: each step gives the same result twice.
#include "classfile/bytecodes.h"
#include "classfile/descriptor.h"
#include "classfile/format.h"
#include "runtime/classes/access.h"
#include "runtime/classes/class.h"
#include "runtime/classes/dictionary.h"
#include "runtime/classes/hierarchy.h"
#include "runtime/classes/initialization.h"
#include "runtime/classes/intrinsics.h"
#include "runtime/classes/loader.h"
#include "runtime/classes/member_lookup.h"
#include "runtime/classes/verification.h"
#include "runtime/code/stack_overflow.h"
#include "runtime/exceptions.h"
#include "runtime/hooks.h"

namespace minispot {
namespace {

// The name of a class that the two loaders see differently, or an empty one.
std::string constrain(const Method& selected, const Method& overridden) {
  return dotted_name(constrain_loaders(*selected.holder->loader, *overridden.holder->loader, selected.descriptor));
}

std::string describe_disagreement(std::string_view type, const Class& first, const Class& second) {
  return fmt::format("have different Class objects for the type {} used in the signature ({}; {})", type,
                     describe_origin_and_parent(first), describe_origin_and_parent(second));
}

void constrain_override(JavaThread& thread, const Class& klass, const Method& selected, const Method& overridden) {
  const std::string type = constrain(selected, overridden);
  if (type.empty()) return;
  const Class& own = *selected.holder;
  const Class& other = *overridden.holder;
  throw_formatted(thread, KnownClass::LinkageError,
                  "loader constraint violation for class {}: when selecting overriding method '{}' the class loader {} "
                  "of the selected method's type {}, and the class loader {} for its super type {} {}",
                  klass.java_name(), selected.declaration(), describe(*own.loader), own.java_name(),
                  describe(*other.loader), other.java_name(), describe_disagreement(type, own, other));
}

// Null if a call would throw instead, and so pass no object from one loader to the other.
const Method* implementation_of(const Method& method, Class& klass) {
  const Method* selected = lookup_method(klass, method.name, method.descriptor);
  if (selected == nullptr || selected->is_static() || selected->is_abstract()) return nullptr;
  const bool is_contested =
      selected->holder->is_interface() && lookup_in_interfaces(klass, method.name, method.descriptor).rival != nullptr;
  return is_contested ? nullptr : selected;
}

void constrain_implementation(JavaThread& thread, Class& klass, const Method& method) {
  const Method* selected = implementation_of(method, klass);
  if (selected == nullptr) return;
  const Class& own = *selected->holder;
  const Class& interface = *method.holder;
  if (&own == &klass && klass.super->is_subtype_of(interface))
    return constrain_override(thread, klass, *selected, method);
  const std::string type = constrain(*selected, method);
  if (type.empty()) return;
  throw_formatted(thread, KnownClass::LinkageError,
                  "loader constraint violation in interface itable initialization for class {}: when selecting method "
                  "'{}' the class loader {} for super interface {}, and the class loader {} of the selected method's "
                  "{}, {} {}",
                  klass.java_name(), method.declaration(), describe(*interface.loader), interface.java_name(),
                  describe(*own.loader), describe_kind(own), own.java_name(),
                  describe_disagreement(type, interface, own));
}

// A method and the one that it overrides must mean the same classes by their descriptor (JVMS 5.4.2).
void constrain_overrides(JavaThread& thread, Class& klass) {
  for (size_t slot = 0; slot < klass.super->vtable_length; slot++) {
    const Method* inherited = klass.super->vtable()[slot];
    if (klass.vtable()[slot] != inherited) constrain_override(thread, klass, *klass.vtable()[slot], *inherited);
  }
  for (const Class* supertype : klass.secondaries()) {
    // The descriptors in java.* name classes of java.*, which all loaders share.
    if (!supertype->is_interface() || supertype->name.starts_with("java/")) continue;
    for (const Method& method : supertype->methods) {
      if (!method.is_statically_bound()) constrain_implementation(thread, klass, method);
    }
  }
}

}  // namespace

bool find_finals_stored_late(Class& klass) {
  const auto is_final = [](const Field& field) { return field.access.is_final(); };
  if (klass.edition->file->major_version >= kJava9 || std::ranges::none_of(klass.fields, is_final)) return false;
  const PoolView& pool = klass.edition->pool();
  bool found = false;
  for (const Method& method : klass.methods) {
    for (BytecodeCursor at(method.body().code.bytecode()); !at.done(); at.advance()) {
      const bool is_late = (at.op() == Bytecode::putstatic && !method.is_class_initializer()) ||
                           (at.op() == Bytecode::putfield && !method.is_constructor());
      if (!is_late) continue;
      Field* field = klass.find_field(pool.member_name(at.pool_index()), pool.member_descriptor(at.pool_index()));
      if (field != nullptr && is_final(*field)) found |= !std::exchange(field->is_stored_late, true);
    }
  }
  return found;
}

void link_class(JavaThread& thread, Class& klass) {
  if (klass.is_linked()) return;
  require_stack(thread);
  if (klass.super != nullptr) link_class(thread, *klass.super);
  for (Class* interface : klass.interfaces) link_class(thread, *interface);

  verify_if_required(thread, klass);
  find_finals_stored_late(klass);
  if (klass.loader->is_boot()) {
    assign_intrinsics(klass);
  } else if (!klass.is_interface() && !klass.is_magic_accessor) {
    constrain_overrides(thread, klass);
  }
  add_to_hierarchy(klass);
  if (hooks.class_added != nullptr) hooks.class_added(thread, klass);
  mark_as_linked(thread, klass);
}

}  // namespace minispot
