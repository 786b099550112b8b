// The boot loader: the first classes, which exist before any mirror can, and where all its classes come from.
#include <fmt/core.h>

#include <array>
#include <map>

#include "base/flags.h"
#include "base/image_data.h"
#include "classfile/class_path.h"
#include "classfile/descriptor.h"
#include "runtime/classes/class_builder.h"
#include "runtime/classes/dictionary.h"
#include "runtime/classes/known_classes.h"
#include "runtime/classes/loader.h"
#include "runtime/classes/loading.h"
#include "runtime/classes/modules.h"

namespace minispot {
namespace {

const ModuleImage* image = nullptr;
ClassPath appended_path;
std::map<std::string, ClassPath, std::less<>> module_patches;
IN_IMAGE std::array<Class*, kBasicTypeCount> primitives = {};
IN_IMAGE bool has_mirrors = false;

Class* define_boot_class(JavaThread& thread, ClassDefinition definition) {
  definition.may_race = true;
  Class* klass = define_class(thread, boot_loader(), definition);
  if (klass->package->source.empty()) klass->package->source = boot_loader().arena.copy(definition.source);
  return klass;
}

Class* load_from_image(JavaThread& thread, const Module& module, std::string_view name) {
  ByteSpan bytes = image->find_class(module.name, name);
  if (bytes.empty()) return nullptr;
  if (flags.DumpSharedSpaces) bytes = boot_loader().arena.copy(bytes);  // The image is to stand on its own.
  const std::string source = std::string("jrt:/").append(module.name);
  return define_boot_class(thread, {.bytes = bytes, .name = name, .source = source, .bytes_are_permanent = true});
}

Class* load_from_path(JavaThread& thread, const ClassPath& path, std::string_view name) {
  const std::optional<ClassPath::Found> found = path.find_class(name);
  if (!found) return nullptr;
  return define_boot_class(thread, {.bytes = found->bytes, .name = name, .source = found->source});
}

// A patch of java.base may have replaced it. Arrays leave it no room for fields, and every class needs its methods.
bool can_be_root(const Class& object) {
  const auto declares = [&](std::string_view name) {
    return std::ranges::count(object.methods, name, &Method::name) != 0;
  };
  return std::ranges::all_of(object.fields, &Field::is_static) &&
         std::ranges::all_of(std::array{"clone", "equals", "finalize", "getClass", "hashCode", "toString"}, declares);
}

void make_first_mirrors(JavaThread& thread) {
  for (const BasicType type : kPrimitiveTypes) primitives[index_of(type)] = build_primitive_class(type);
  primitives[index_of(BasicType::Void)] = build_primitive_class(BasicType::Void);
  for (Class* primitive : primitives) {
    if (primitive != nullptr) list_defined_class(*primitive);
  }
  for_each_class([&](Class& klass) { create_mirror(thread, klass); });
  has_mirrors = true;
}

}  // namespace

std::string open_boot_class_path(const std::string& java_home, std::string_view appended) {
  std::string error;
  image = ModuleImage::open(java_home + "/lib/modules", error).release();
  appended_path.append(appended);
  return error;
}

bool append_to_boot_class_path(const std::string& path) { return appended_path.append_entry(path); }

void patch_boot_module(std::string_view patch) {
  const size_t equals = patch.find('=');
  if (equals != std::string_view::npos)
    module_patches[std::string(patch.substr(0, equals))].append(patch.substr(equals + 1));
}

std::string load_core_classes(JavaThread& thread) {
#define MINISPOT_CORE_CLASS_ID(id, name) KnownClass::id,
  for (const KnownClass id : {MINISPOT_CORE_CLASSES(MINISPOT_CORE_CLASS_ID)}) {
    if (image->find_class("java.base", name_of(id)).empty()) return fmt::format("The JDK has no class {}", name_of(id));
    const Class& klass = *load_known_class(thread, id);
    if (id == KnownClass::Object && !can_be_root(klass)) return "Incompatible definition of java.lang.Object";
  }
#undef MINISPOT_CORE_CLASS_ID
  make_first_mirrors(thread);
  for (const BasicType type : kPrimitiveTypes) array_class_of(thread, *primitive_class(type));

  // Arrays implement these, though they join no hierarchy.
  for (const KnownClass id : {KnownClass::Cloneable, KnownClass::Serializable})
    known_class(id)->implementor = known_class(id);
  return {};
}

bool mirrors_can_be_made() { return has_mirrors; }

Class* load_boot_class(JavaThread& thread, std::string_view name) {
  if (name.starts_with('[')) return load_array_class(thread, boot_loader(), name);
  if (Class* klass = boot_loader().classes.find(name)) return klass;
  const Module* module = boot_module_of_package(package_of(name));
  if (module == nullptr) return load_from_path(thread, appended_path, name);
  const auto patch = module_patches.find(module->name);
  Class* patched = patch != module_patches.end() ? load_from_path(thread, patch->second, name) : nullptr;
  return patched != nullptr ? patched : load_from_image(thread, *module, name);
}

Class* primitive_class(BasicType type) { return primitives[index_of(type)]; }

Class* primitive_array_class(BasicType element) { return primitive_class(element)->array_class; }

}  // namespace minispot
