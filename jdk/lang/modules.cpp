// The natives of Module, by which the library tells the VM of modules, readability and exports.
#include "runtime/classes/modules.h"

#include "jdk/java_objects.h"
#include "jdk/native_adapter.h"
#include "runtime/classes/strings.h"

namespace minispot {
namespace {

Module& required_module(JavaThread& thread, Object* module) { return module_of(non_null(thread, module)); }

std::string package_name(JavaThread& thread, Object* name) { return string_to_utf8(non_null(thread, name)); }

void define(JavaThread& thread, Handle<Object> module, bool is_open, Object* version, Object* location,
            RefArray* package_names) {
  non_null(thread, module.get());
  std::vector<std::string> packages(package_names == nullptr ? 0 : package_names->length());
  for (int32_t i = 0; i < std::ssize(packages); i++) packages[i] = package_name(thread, package_names->at(i));
  define_module(thread, module, is_open, text_or_empty(version), text_or_empty(location), packages);
}

void set_unnamed_module(JavaThread& thread, Object* module) { set_boot_unnamed_module(non_null(thread, module)); }

void read_module(JavaThread& thread, Object* reader, Object* target) {
  add_reads(required_module(thread, reader), target == nullptr ? nullptr : &module_of(target));
}

void export_to_module(JavaThread& thread, Handle<Object> owner, Object* package, Handle<Object> reader) {
  add_exports(thread, required_module(thread, owner.get()), package_name(thread, package),
              &required_module(thread, reader.get()));
}

void export_to_all(JavaThread& thread, Handle<Object> owner, Object* package) {
  add_exports(thread, required_module(thread, owner.get()), package_name(thread, package), nullptr);
}

void export_to_all_unnamed(JavaThread& thread, Handle<Object> owner, Object* package) {
  add_exports_to_all_unnamed(thread, required_module(thread, owner.get()), package_name(thread, package));
}

}  // namespace

JVM_EXPORT(DefineModule, define);
JVM_EXPORT(SetBootLoaderUnnamedModule, set_unnamed_module);
JVM_EXPORT(AddReadsModule, read_module);
JVM_EXPORT(AddModuleExports, export_to_module);
JVM_EXPORT(AddModuleExportsToAll, export_to_all);
JVM_EXPORT(AddModuleExportsToAllUnnamed, export_to_all_unnamed);

}  // namespace minispot
