// Derives a class from its bytes (JVMS 5.3.5): parse, load the supertypes, check them, build, publish.
#include <algorithm>

#include "base/java_release.h"
#include "base/runtime_events.h"
#include "classfile/descriptor.h"
#include "classfile/format.h"
#include "classfile/java_home.h"
#include "runtime/calls.h"
#include "runtime/classes/access.h"
#include "runtime/classes/class_builder.h"
#include "runtime/classes/class_totals.h"
#include "runtime/classes/dictionary.h"
#include "runtime/classes/loader.h"
#include "runtime/classes/loading.h"
#include "runtime/classes/metadata_limit.h"
#include "runtime/classes/modules.h"
#include "runtime/classes/package_access.h"
#include "runtime/classes/verification.h"
#include "runtime/exceptions.h"
#include "runtime/observers.h"
#include "runtime/threads/java_thread.h"

namespace minispot {
namespace {

// No real hierarchy comes near this, and the walks over supertypes are recursive.
constexpr int kMaxHierarchyDepth = 1000;

// A pool cell has 24 bits for a field's offset, and an access through null has to fault.
constexpr uint32_t kMaxInstanceSize = 8 * kMiB;

// All that a definition takes. It goes back unless the class is published.
class DraftClass {
 public:
  DraftClass(Loader& loader, const ClassDefinition& definition) : loader_(loader) {
    // Enough for most classes, which then lie in one piece.
    const size_t file_size = definition.bytes.size();
    arena.expect((definition.bytes_are_permanent ? 0 : file_size) + std::min(4 * file_size + 2 * kKiB, 128 * kKiB));
  }
  DraftClass(const DraftClass&) = delete;
  ~DraftClass() {
    if (mirror_slot_ != nullptr) loader_.roots.remove(mirror_slot_);
    arena.release();
  }

  ClassStorage take_storage() {
    mirror_slot_ = loader_.keep(nullptr);
    return {arena, mirror_slot_};
  }
  void hand_to_loader() {
    mirror_slot_ = nullptr;
    loader_.arena.adopt(arena);
  }

  MetadataArena arena;

 private:
  Loader& loader_;
  Ref* mirror_slot_ = nullptr;
};

// Notes, while it lives, that this thread is loading the supertypes of a class.
class PendingDefinition {
 public:
  PendingDefinition(JavaThread& thread, const Loader& loader, std::string_view name) : loader_(loader), name_(name) {
    for (const PendingDefinition* other = outer_; other != nullptr; other = other->outer_) {
      if (&other->loader_ == &loader && other->name_ == name)
        throw_new(thread, KnownClass::ClassCircularityError, name);
    }
    innermost_ = this;
  }
  PendingDefinition(const PendingDefinition&) = delete;
  ~PendingDefinition() { innermost_ = outer_; }

 private:
  static inline thread_local const PendingDefinition* innermost_ = nullptr;

  const Loader& loader_;
  std::string_view name_;
  const PendingDefinition* outer_ = innermost_;
};

bool is_jdk_loader(const Loader& loader) { return loader.is_boot() || loader.is_platform; }

std::string advice_on_version(ByteSpan class_file) {
  const int release = release_of_class_version(major_version_of(class_file));
  return release > java_release ? "; " + advice_on_newer_release(release) : "";
}

const ClassFile& parse(JavaThread& thread, const Loader& loader, MetadataArena& arena,
                       const ClassDefinition& definition) {
  const ByteSpan bytes = definition.bytes_are_permanent ? definition.bytes : arena.copy(definition.bytes);
  const ParseOptions options{.name = definition.name,
                             .trusted = definition.bytes_are_permanent && loader.is_boot(),
                             .privileged = definition.honours_vm_annotations || is_jdk_loader(loader)};
  const ParseResult result = parse_class_file(bytes, options, [&](size_t size) { return arena.allocate(size); });
  if (result.file != nullptr) return *result.file;
  ClassFileError error = result.error;
  if (error.kind == ClassFileError::Kind::UnsupportedClassVersionError) error.message += advice_on_version(bytes);
  throw_class_file_error(thread, error);
}

std::string checked_name(JavaThread& thread, const Loader& loader, const ClassFile& file,
                         const ClassDefinition& definition) {
  if (definition.hidden && !definition.name.empty()) return slashed_name(definition.name);
  if (!definition.name.empty() && definition.name != file.name()) {
    throw_formatted(thread, KnownClass::NoClassDefFoundError, "{} (wrong name: {})", definition.name, file.name());
  }
  if (file.name().starts_with("java/") && !is_jdk_loader(loader)) {
    throw_formatted(thread, KnownClass::SecurityException, "Prohibited package name: {}",
                    dotted_name(package_of(file.name())));
  }
  return std::string(file.name());
}

[[noreturn]] void throw_too_deep(JavaThread& thread, const ClassFile& file, std::string_view supertypes) {
  throw_formatted(thread, KnownClass::LinkageError, "class {} has more than {} {}, which is minispot's limit",
                  dotted_name(file.name()), kMaxHierarchyDepth, supertypes);
}

Class* load_superinterface(JavaThread& thread, Loader& loader, const ClassFile& file, int index) {
  Class* interface = load_class(thread, loader, file.pool.class_name(index));
  if (!interface->is_interface()) {
    throw_formatted(thread, KnownClass::IncompatibleClassChangeError,
                    "class {} can not implement {}, because it is not an interface ({})", dotted_name(file.name()),
                    interface->java_name(), describe_origin(*interface));
  }
  if (interface->secondary_count >= kMaxHierarchyDepth) throw_too_deep(thread, file, "superinterfaces");
  return interface;
}

Class* load_superclass(JavaThread& thread, Loader& loader, const ClassFile& file) {
  Class* super = load_class(thread, loader, file.pool.class_name(file.super_class_index));
  if (super->is_interface()) {
    throw_formatted(thread, KnownClass::IncompatibleClassChangeError, "class {} has interface {} as super class",
                    dotted_name(file.name()), super->java_name());
  }
  if (super->access.is_final()) {
    throw_formatted(thread, KnownClass::IncompatibleClassChangeError, "class {} cannot inherit from final class {}",
                    dotted_name(file.name()), super->java_name());
  }
  if (super->depth >= kMaxHierarchyDepth) throw_too_deep(thread, file, "superclasses");
  return super;
}

Supertypes load_supertypes(JavaThread& thread, Loader& loader, MetadataArena& arena, const ClassFile& file) {
  const PendingDefinition pending(thread, loader, file.name());
  Supertypes supertypes{.interfaces = arena.make_array<Class*>(file.interfaces.size())};
  for (size_t i = 0; i < file.interfaces.size(); i++) {
    supertypes.interfaces[i] = load_superinterface(thread, loader, file, file.interfaces[i]);
  }
  if (file.super_class_index != 0) supertypes.super = load_superclass(thread, loader, file);
  return supertypes;
}

void check_supertype_packages(JavaThread& thread, Loader& loader, Handle<Object> domain, const Supertypes& supertypes) {
  for (const Class* interface : supertypes.interfaces) check_supertype_package(thread, loader, domain, *interface);
  if (supertypes.super != nullptr) check_supertype_package(thread, loader, domain, *supertypes.super);
}

bool is_permitted_by(const Class& klass, const Class& sealed) {
  if (&klass.module() != &sealed.module()) return false;
  if (!klass.access.is_public() && !in_same_package(klass, sealed)) return false;
  return sealed.pool().lists_class(sealed.file->permitted_subclasses, klass.name);
}

void check_supertype(JavaThread& thread, const Class& klass, const Class& supertype) {
  if (supertype.file->is_sealed && !is_permitted_by(klass, supertype)) {
    const char* relation = !supertype.is_interface() ? "inherit from sealed class"
                           : klass.is_interface()    ? "extend sealed interface"
                                                     : "implement sealed interface";
    throw_formatted(thread, KnownClass::IncompatibleClassChangeError, "class {} cannot {} {}", klass.java_name(),
                    relation, supertype.java_name());
  }
  // The right to extend reflection's accessors is the right to access anything.
  const bool is_forged_accessor =
      klass.is_magic_accessor && !klass.loader->is_boot() && !klass.loader->is_for_accessors;
  if (is_forged_accessor || !can_access_class(klass, supertype)) {
    throw_new(thread, KnownClass::IllegalAccessError, why_supertype_is_inaccessible(klass, supertype));
  }
}

void check_inheritance(JavaThread& thread, Class& klass) {
  if (klass.super == nullptr) return;
  check_supertype(thread, klass, *klass.super);
  for (const Class* interface : klass.interfaces) check_supertype(thread, klass, *interface);
  for (size_t slot = 0; slot < klass.super->vtable_length; slot++) {
    const Method& inherited = *klass.super->vtable()[slot];
    if (klass.vtable()[slot] == &inherited || !inherited.access.is_final()) continue;
    throw_formatted(thread, KnownClass::IncompatibleClassChangeError, "class {} overrides final method {}.{}{}",
                    klass.java_name(), inherited.holder->java_name(), inherited.name, inherited.descriptor);
  }
}

void check_instance_size(JavaThread& thread, const Class& klass) {
  if (klass.instance_size <= kMaxInstanceSize) return;
  throw_formatted(thread, KnownClass::LinkageError, "class {} has more than {} MB of fields, which is minispot's limit",
                  klass.java_name(), kMaxInstanceSize / kMiB);
}

[[noreturn]] void throw_duplicate(JavaThread& thread, const Loader& loader, const Class& earlier) {
  throw_formatted(thread, KnownClass::LinkageError, "loader {} attempted duplicate {} definition for {}. ({})",
                  describe(loader), describe_kind(earlier), earlier.java_name(), describe_origin_and_parent(earlier));
}

void add_to_java_loader(JavaThread& thread, const Loader& loader, const Class& klass) {
  Method& add_class = required_method(*known_class(KnownClass::ClassLoader), "addClass", "(Ljava/lang/Class;)V");
  call_method(thread, add_class, Arguments{loader.java_object(), klass.mirror()});
}

// What the boot loader finds by itself is bounded, and a program needs it to deal with the error.
void make_room_for(JavaThread& thread, const Loader& loader, const ClassDefinition& definition, size_t size) {
  if (!loader.is_boot() || !definition.may_race) make_room_for_class(thread, size);
}

// The host of a nest may itself be a hidden class that unloads alone.
void join_nest(Class& klass, Class* host) {
  if (host == nullptr) return;
  klass.nest_host = host;
  if (host->is_hidden && host->loader != klass.loader) klass.loader->keep(host->mirror());
}

Class* derive_class(JavaThread& thread, Loader& loader, const ClassDefinition& definition) {
  DraftClass draft(loader, definition);
  const ClassFile& file = parse(thread, loader, draft.arena, definition);
  const std::string name = checked_name(thread, loader, file, definition);
  const Supertypes supertypes = load_supertypes(thread, loader, draft.arena, file);
  check_supertype_packages(thread, loader, definition.protection_domain, supertypes);
  Class& klass = *build_class(loader, draft.take_storage(), file, supertypes, name, definition.hidden);
  if (!definition.bytes_to_retransform.empty())
    klass.bytes_to_retransform = draft.arena.copy(definition.bytes_to_retransform);
  draft.arena.trim();
  check_inheritance(thread, klass);
  check_instance_size(thread, klass);
  make_room_for(thread, loader, definition, 0);  // Only now is its size known.
  if (mirrors_can_be_made()) create_mirror(thread, klass, definition.protection_domain, definition.class_data);

  if (!klass.is_hidden) {
    Class* recorded = record_class(thread, loader, klass);
    // Threads may race to load a boot class. A Java loader has to prevent that itself.
    if (recorded != &klass && definition.may_race) return recorded;
    if (recorded != &klass) throw_duplicate(thread, loader, *recorded);
  }
  join_nest(klass, definition.nest_host);
  draft.hand_to_loader();
  list_defined_class(klass);
  begin_verifying(klass);
  const std::string_view source =
      klass.placement == Placement::AsInEarlierRun ? "application cache" : definition.source;
  if (wants<ClassLoaded>()) report(ClassLoaded{.name = klass.name, .source = source});
  if (!klass.is_hidden && !loader.is_boot()) add_to_java_loader(thread, loader, klass);
  if (!definition.unloads_alone) observers.class_defined(thread, klass);
  return &klass;
}

Class* derive_class_that_unloads_alone(JavaThread& thread, Loader& definer, const ClassDefinition& definition) {
  Loader& own = new_loader_for_hidden_class(definer);
  Class* klass = nullptr;
  try {
    klass = derive_class(thread, own, definition);
  } catch (...) {
    free_loader(own);
    throw;
  }
  thread.handles.push(klass->mirror());
  publish_loader_of_hidden_class(*klass);
  observers.class_defined(thread, *klass);
  return klass;
}

}  // namespace

Class* define_class(JavaThread& thread, Loader& loader, const ClassDefinition& given) {
  const DefinitionTimer timer;
  check_name_length(thread, given.name);
  TransformedBytes transformed;
  if (!given.hidden) observers.class_file_read(thread, loader, given, transformed);
  ClassDefinition definition = given;
  if (!transformed.to_define.empty()) {
    definition.bytes = transformed.to_define;
    definition.bytes_are_permanent = false;
    definition.bytes_to_retransform = transformed.to_retransform;
  }
  make_room_for(thread, loader, definition, definition.bytes_are_permanent ? 0 : definition.bytes.size());
  return definition.unloads_alone ? derive_class_that_unloads_alone(thread, loader, definition)
                                  : derive_class(thread, loader, definition);
}

}  // namespace minispot
