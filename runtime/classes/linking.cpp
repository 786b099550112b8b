// Makes a loaded class ready to run (JVMS 5.4). Threads may race here: each step gives the same result twice.
#include "classfile/byte_reader.h"
#include "classfile/bytecodes.h"
#include "classfile/descriptor.h"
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

void constrain_override(JavaThread& thread, const Class& klass, const Method& selected, const Method& overridden) {
  Loader& own = *selected.holder->loader;
  Loader& other = *overridden.holder->loader;
  const std::string_view type = constrain_loaders(own, other, selected.descriptor);
  if (type.empty()) return;
  throw_formatted(thread, KnownClass::LinkageError,
                  "loader constraint violation for class {}: when selecting overriding method '{}' the class loader {} "
                  "of the selected method's type {} and the class loader {} for its super type {} have different Class "
                  "objects for the type {} used in the signature",
                  klass.java_name(), selected.declaration(), describe(own), selected.holder->java_name(),
                  describe(other), overridden.holder->java_name(), dotted_name(type));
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
      if (method.is_statically_bound()) continue;
      const Method* selected = lookup_method(klass, method.name, method.descriptor);
      if (selected != nullptr && !selected->is_static()) constrain_override(thread, klass, *selected, method);
    }
  }
}

// Before Java 9, any method of a class may store to its final fields. The compilers must not take those for constants.
void find_finals_stored_late(Class& klass) {
  const auto is_final = [](const Field& field) { return field.access.is_final(); };
  if (klass.file->major_version >= kJava9 || std::ranges::none_of(klass.fields, is_final)) return;
  const PoolView& pool = klass.pool();
  for (const Method& method : klass.methods) {
    for (BytecodeCursor at(method.code.bytecode()); !at.done(); at.advance()) {
      const bool is_late = (at.op() == Bytecode::putstatic && !method.is_class_initializer()) ||
                           (at.op() == Bytecode::putfield && !method.is_constructor());
      if (!is_late) continue;
      Field* field = klass.find_field(pool.member_name(at.pool_index()), pool.member_descriptor(at.pool_index()));
      if (field != nullptr && is_final(*field)) field->is_stored_late = true;
    }
  }
}

}  // namespace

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

  ClassState loaded = ClassState::Loaded;
  klass.state.compare_exchange_strong(loaded, ClassState::Linked);
}

}  // namespace minispot
