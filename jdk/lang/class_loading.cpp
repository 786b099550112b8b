// What ClassLoader, Class.forName and Lookup ask of the VM: finding and defining classes.
#include "classfile/class_path.h"
#include "classfile/descriptor.h"
#include "jdk/java_objects.h"
#include "jdk/native_adapter.h"
#include "runtime/classes/access.h"
#include "runtime/classes/initialization.h"
#include "runtime/classes/loader.h"
#include "runtime/classes/metadata_limit.h"
#include "runtime/classes/modules.h"
#include "runtime/classes/package_access.h"
#include "runtime/classes/strings.h"

namespace minispot {
namespace {

// The flags of ClassLoader.defineClass0.
constexpr int32_t kNestmate = 1;
constexpr int32_t kHidden = 2;
constexpr int32_t kStrong = 4;
constexpr int32_t kHonoursVmAnnotations = 8;

std::string_view or_empty(const char* text) { return text == nullptr ? "" : text; }

Class* find_primitive_class(JavaThread& thread, const char* name) {
  if (name == name_of(BasicType::Void)) return primitive_class(BasicType::Void);
  for (BasicType type : kPrimitiveTypes) {
    if (name == name_of(type)) return primitive_class(type);
  }
  throw_new(thread, KnownClass::ClassNotFoundException, name);
}

Class* find_boot_class(JavaThread& thread, const char* name) {
  return name == nullptr ? nullptr : load_boot_class(thread, name);
}

Class* find_class_for_name(JavaThread& thread, const char* name, bool initialize, Handle<Object> loader,
                           Class* caller) {
  if (existing_loader_of(loader.get()) == nullptr) make_room_for_class(thread, sizeof(Loader));
  Class* klass = load_class_or_not_found(thread, loader_of(loader.get()), name);
  if (caller != nullptr) check_package_access(thread, *caller, loader_of(loader.get()), *klass);
  if (initialize) initialize_class(thread, *klass);
  return klass;
}

Class* find_already_loaded(JavaThread& /*thread*/, Object* loader, Object* name) {
  Loader* known = existing_loader_of(loader);
  return name == nullptr || known == nullptr ? nullptr : find_loaded_class(*known, slashed_name(string_to_utf8(name)));
}

Class* define_with_source(JavaThread& thread, const char* name, Handle<Object> loader, const uint8_t* bytes,
                          uint32_t length, Handle<Object> domain, const char* source) {
  ClassDefinition definition = {
      .bytes = {bytes, length}, .name = or_empty(name), .source = or_empty(source), .protection_domain = domain};
  // The library's loaders read the JDK's classes in place.
  definition.bytes_are_permanent = lies_in_module_image(bytes);
  return define_class(thread, loader_of(loader.get()), definition);
}

Class* define_through_lookup(JavaThread& thread, Class& lookup, const char* name, const uint8_t* bytes, uint32_t length,
                             Handle<Object> domain, bool initialize, int32_t options, Handle<Object> class_data) {
  std::string source = lookup.java_name();
  ClassDefinition definition = {
      .bytes = {bytes, length},
      .name = or_empty(name),
      .source = source,
      .protection_domain = domain,
      .class_data = class_data,
      .nest_host = (options & kNestmate) != 0 ? &nest_host_of(thread, lookup) : nullptr,
      .hidden = (options & kHidden) != 0,
      .unloads_alone = (options & (kHidden | kStrong)) == kHidden,
      .honours_vm_annotations = (options & kHonoursVmAnnotations) != 0,
  };
  Class* klass = define_class(thread, loader_of(lookup.loader->java_object()), definition);
  if (!in_same_package(*klass, lookup)) {
    throw_new(thread, KnownClass::IllegalArgumentException, "Lookup class and defined class are in different packages");
  }
  link_class(thread, *klass);
  if (initialize) initialize_class(thread, *klass);
  return klass;
}

// Where the boot loader found a package's classes; null if it has loaded none.
Object* system_package_location(JavaThread& thread, Object* name) {
  const Package* package = boot_loader().packages.find(string_to_utf8(non_null(thread, name)));
  if (package == nullptr || package->source.empty()) return nullptr;
  return new_string(thread, package->module->location.empty() ? package->source : package->module->location);
}

RefArray* system_packages(JavaThread& thread) {
  std::vector<std::string_view> names;
  boot_loader().packages.for_each([&](const Package& package) {
    if (!package.source.empty() && !package.name.empty()) names.push_back(package.name);
  });
  return new_string_array(thread, names);
}

}  // namespace

JVM_EXPORT(FindPrimitiveClass, find_primitive_class);
JVM_EXPORT(FindClassFromBootLoader, find_boot_class);
JVM_EXPORT(FindClassFromCaller, find_class_for_name);
JVM_EXPORT(FindLoadedClass, find_already_loaded);
JVM_EXPORT(DefineClassWithSource, define_with_source);
JVM_EXPORT(LookupDefineClass, define_through_lookup);
JVM_EXPORT(GetSystemPackage, system_package_location);
JVM_EXPORT(GetSystemPackages, system_packages);

}  // namespace minispot
