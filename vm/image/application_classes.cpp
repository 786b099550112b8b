#include "vm/image/application_classes.h"

#include <map>
#include <unordered_map>

#include "base/image_data.h"
#include "classfile/descriptor.h"
#include "jdk/java_objects.h"
#include "runtime/calls.h"
#include "runtime/classes/builtin_loaders.h"
#include "runtime/classes/dictionary.h"
#include "runtime/classes/initialization.h"
#include "runtime/classes/known_fields.h"
#include "runtime/classes/loader.h"
#include "runtime/classes/metadata_containers.h"
#include "runtime/classes/modules.h"
#include "runtime/classes/strings.h"
#include "vm/boot.h"
#include "vm/image/class_search.h"
#include "vm/image/process_watch.h"

namespace minispot::image {
namespace {

// Classes that share a protection domain: those of one named module, or else of one place on the class path.
struct Origin {
  Module* module;
  size_t entry;
  std::string_view relative;
  MetadataVector<Class*> classes = {};
};
IN_IMAGE InMetadata<MetadataVector<Origin>> origins;
// Those of the recipe that the image could not take.
IN_IMAGE size_t classes_left_out = 0;

// Files are read before any rehearsal, which would share their positions with this process.
struct Shelf {
  std::unique_ptr<ModuleImage> modules;
  std::map<std::string, ClassSearch::Found, std::less<>> class_path;
  Loader* platform;
  Loader* application;
  Handle<Object> stand_in_domain;  // A class without any would be the library's own, with all permissions.
};
Shelf* shelf = nullptr;

Loader& builtin_loader(JavaThread& thread, std::string_view field) {
  return loader_of(read_static(jdk_class(thread, "jdk/internal/loader/ClassLoaders"), field).as_object());
}

Module* named_module_of(std::string_view class_name) {
  for (const Loader* loader : {&boot_loader(), shelf->platform, shelf->application}) {
    const Package* package = loader->packages.find(package_of(class_name));
    if (package != nullptr && package->module->is_named()) return package->module;
  }
  return nullptr;
}

// Such a program would notice that its classes, or its lambdas' classes, are there before it has asked for them.
bool watches_class_loading(const Recipe& recipe) {
  using Name = std::pair<std::string_view, std::string_view>;
  constexpr Name kWatchers[] = {{"java/lang/ClassLoader", "getDefinedPackages"},
                                {"java/lang/ClassLoader", "getPackages"},
                                {"java/lang/Package", "getPackage"},
                                {"java/lang/Package", "getPackages"},
                                {"java/lang/System", "setSecurityManager"},
                                {"java/lang/invoke/ProxyClassesDumper", "getInstance"},
                                {"sun/management/ClassLoadingImpl", "getLoadedClassCount"},
                                {"sun/management/ClassLoadingImpl", "getTotalLoadedClassCount"}};
  return std::ranges::any_of(recipe, [&](const RecipeClass& listed) {
    return std::ranges::any_of(listed.methods, [&](const RecipeMethod& method) {
      return std::ranges::count(kWatchers, Name(listed.name, method.name)) != 0;
    });
  });
}

void add_to_origin(Class& klass, const Place& place) {
  const auto is_same = [&](const Origin& origin) {
    return origin.module == &klass.module() && origin.entry == place.entry && origin.relative == place.relative;
  };
  auto origin = std::ranges::find_if(*origins, is_same);
  if (origin == origins->end()) {
    origin = origins->insert(origin, {&klass.module(), place.entry, klass.loader->arena.copy(place.relative)});
  }
  origin->classes.push_back(&klass);
}

void define_package(JavaThread& thread, std::string_view name, Handle<Object> manifest) {
  Object* java_name = new_string(thread, dotted_name(name));
  call_virtual(thread, "defineOrCheckPackage",
               "(Ljava/lang/String;Ljava/util/jar/Manifest;Ljava/net/URL;)Ljava/lang/Package;",
               {shelf->application->java_object(), java_name, manifest, nullptr});
}

Class* define_from_class_path(JavaThread& thread, std::string_view name) {
  const auto found = shelf->class_path.find(name);
  if (found == shelf->class_path.end()) return nullptr;
  const auto& [bytes, source] = found->second;
  if (!package_of(name).empty()) define_package(thread, package_of(name), source->manifest);
  Class* klass = define_class(thread, *shelf->application,
                              {.bytes = bytes, .name = name, .protection_domain = shelf->stand_in_domain});
  add_to_origin(*klass, source->place);
  return klass;
}

Class* define_from_module(JavaThread& thread, Module& module, std::string_view name) {
  if (module.loader->is_boot()) return load_boot_class(thread, name);
  if (Class* klass = module.loader->classes.find(name)) return klass;
  const ByteSpan bytes = shelf->modules->find_class(module.name, name);
  if (bytes.empty()) return nullptr;
  Class* klass =
      define_class(thread, *module.loader, {.bytes = bytes, .name = name, .protection_domain = shelf->stand_in_domain});
  add_to_origin(*klass, {});
  return klass;
}

Class* load_from_shelf(JavaThread& thread, Loader& loader, std::string_view name) {
  Module* module = named_module_of(name);
  if (module == nullptr) return loader.is_platform ? nullptr : define_from_class_path(thread, name);
  Class* klass = define_from_module(thread, *module, name);
  return klass != nullptr ? record_class(thread, loader, *klass) : nullptr;
}

void set_domains(const Origin& origin, Object* domain) {
  for (const Class* klass : origin.classes) klass->mirror()->put_ref(known_fields.Class_protectionDomain, domain);
}

Object* url_of_module(JavaThread& thread, const Origin& origin) {
  Object* class_name = new_string(thread, origin.classes.front()->java_name());
  Method& find = required_method(*origin.module->loader->java_object()->klass(), "findLoadedModule",
                                 "(Ljava/lang/String;)Ljdk/internal/loader/BuiltinClassLoader$LoadedModule;");
  const JavaValue module = call_method(thread, find, Arguments{origin.module->loader->java_object(), class_name});
  return call_virtual(thread, "codeSourceURL", "()Ljava/net/URL;", {module}).as_object();
}

Object* url_of_place(JavaThread& thread, const Origin& origin) {
  HandleScope scope(thread);
  const JavaValue class_path = read_field(origin.module->loader->java_object(), "ucp");
  const JavaValue urls = read_field(class_path.as_object(), "path");
  const Handle<Object> base = scope.keep(
      call_virtual(thread, "get", "(I)Ljava/lang/Object;", {urls, static_cast<int32_t>(origin.entry)}).as_object());
  if (origin.relative.empty()) return base.get();
  Object* relative = new_string(thread, origin.relative);
  return construct(thread, *base->klass(), "(Ljava/net/URL;Ljava/lang/String;)V", {base, relative});
}

Object* protection_domain_of(JavaThread& thread, const Origin& origin) {
  Class& code_source = jdk_class(thread, "java/security/CodeSource");
  Method& domain_for = required_method(jdk_class(thread, "java/security/SecureClassLoader"), "getProtectionDomain",
                                       "(Ljava/security/CodeSource;)Ljava/security/ProtectionDomain;");
  Object* url = origin.module->is_named() ? url_of_module(thread, origin) : url_of_place(thread, origin);
  Object* source = construct(thread, code_source, "(Ljava/net/URL;[Ljava/security/CodeSigner;)V", {url, nullptr});
  return call_method(thread, domain_for, Arguments{origin.module->loader->java_object(), source}).as_object();
}

}  // namespace

Recipe recipe_of_class_path(JavaThread& thread) {
  HandleScope scope(thread);
  ClassPathFacts facts(vm_options());
  Recipe recipe;
  for (std::string& name : ClassSearch(thread, scope, facts).all_class_names())
    recipe.push_back({std::move(name), false, {}});
  return recipe;
}

void assemble_application_classes(JavaThread& thread, const Recipe& recipe, ClassPathFacts& facts) {
  Object* domain = new_instance(thread, &jdk_class(thread, "java/security/ProtectionDomain"));
  const Handle<Object> stand_in_domain(boot_loader().keep(domain));
  std::string error;
  shelf = new Shelf{.modules = ModuleImage::open(vm_options().java_home + "/lib/modules", error),
                    .class_path = {},
                    .platform = &builtin_loader(thread, "PLATFORM_LOADER"),
                    .application = &builtin_loader(thread, "APP_LOADER"),
                    .stand_in_domain = stand_in_domain};
  HandleScope scope(thread);
  ClassSearch search(thread, scope, facts);
  std::vector<const RecipeClass*> wanted;
  const bool is_watched = watches_class_loading(recipe);
  for (const RecipeClass& listed : recipe) {
    if (is_watched || find_loaded_class(boot_loader(), listed.name) != nullptr) continue;
    if (named_module_of(listed.name) == nullptr) {
      std::optional<ClassSearch::Found> found = search.find(listed.name);
      if (!found) continue;
      shelf->class_path.emplace(listed.name, std::move(*found));
    }
    wanted.push_back(&listed);
  }

  load_in_place_of_builtin_loaders = load_from_shelf;
  run_harmless_steps(wanted.size(),
                     [&](size_t index) { load_class(thread, *shelf->application, wanted[index]->name); });
  shelf->class_path.clear();
  run_harmless_steps(wanted.size(), [&](size_t index) {
    if (Class* klass = find_assembled_class(thread, wanted[index]->name)) link_class(thread, *klass);
  });
  classes_left_out = std::ranges::count_if(
      recipe, [&](const RecipeClass& listed) { return find_assembled_class(thread, listed.name) == nullptr; });
}

Class* find_assembled_class(JavaThread& thread, const std::string& name) {
  Class* klass = find_loaded_class(boot_loader(), name);
  return klass != nullptr ? klass : find_loaded_class(builtin_loader(thread, "APP_LOADER"), name);
}

void adopt_lambda_classes() {
  std::unordered_map<const Class*, Origin*> origin_of;
  for (Origin& origin : *origins) {
    for (const Class* klass : origin.classes) origin_of[klass] = &origin;
  }
  for_each_class([&](Class& klass) {
    const auto of_host = origin_of.find(klass.nest_host);
    if (klass.is_hidden && of_host != origin_of.end()) of_host->second->classes.push_back(&klass);
  });
}

size_t classes_missed_by_cache() {
  return std::max(classes_found_by_builtin_loaders(), classes_left_out) - classes_left_out;
}

void restore_protection_domains(JavaThread& thread) {
  for (const Origin& origin : *origins) set_domains(origin, protection_domain_of(thread, origin));
}

}  // namespace minispot::image
