// Finds, loads and defines classes (JVMS 5.3). Names have slashes; an array's name is its descriptor.
// loading.cpp asks loaders, definition.cpp makes a class from its bytes, and boot_classes.cpp is the boot loader.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "base/basic_type.h"
#include "heap/handles.h"

namespace minispot {

class JavaThread;
struct Class;
struct Loader;

// The first steps of the boot. Each returns what is wrong with the JDK, or an empty string.
std::string open_boot_class_path(const std::string& java_home, std::string_view appended);
// For an agent, at any time. False if `path` is neither a jar nor a folder.
bool append_to_boot_class_path(const std::string& path);
// The value of a --patch-module, "MODULE=PATHS". The library itself patches the modules of the other loaders.
void patch_boot_module(std::string_view patch);
// Loads the known classes, makes their mirrors and finds the known fields. Runs no Java code.
std::string load_core_classes(JavaThread& thread);

// Null if `loader` has not defined or initiated the class. Needs no Java thread, and finds an array class only if it
// exists.
Class* find_loaded_class(Loader& loader, std::string_view name);
// The same, or a loaded class that `loader` is sure to give if it is asked.
Class* find_visible_class(Loader& loader, std::string_view name);
// Null if the boot loader has no such class. Throws if it has one that does not load.
Class* load_boot_class(JavaThread& thread, std::string_view name);
// A class that is not found is a ClassNotFoundException, as for Class.forName.
Class* load_class_or_not_found(JavaThread& thread, Loader& loader, std::string_view name);
// A class that is not found is a NoClassDefFoundError, as for resolution.
Class* load_class(JavaThread& thread, Loader& loader, std::string_view name);
// The same on behalf of `user`: through its loader, and subject to package_access.h.
Class* load_class_for(JavaThread& thread, const Class& user, std::string_view name);
// The same for a field descriptor or V, whose class may be primitive.
Class* load_class_of_descriptor(JavaThread& thread, const Class& user, std::string_view descriptor);

// Null if `name` is no array's descriptor, or if the loader gives no element class and no exception.
Class* load_array_class(JavaThread& thread, Loader& loader, std::string_view name);

struct ClassDefinition {
  std::span<const uint8_t> bytes;  // copied, unless `bytes_are_permanent`
  std::string_view name = {};      // what the bytes must call the class; empty for any name
  std::string_view source = {};    // where it came from, for -verbose:class
  Handle<Object> protection_domain = {};
  Handle<Object> class_data = {};
  Class* nest_host = nullptr;  // for a hidden class that joins a nest
  bool hidden = false;
  bool unloads_alone = false;  // for a hidden class that is not strong; a handle in the caller's scope then keeps it
  bool honours_vm_annotations = false;  // always so for the boot and platform loaders
  bool bytes_are_permanent = false;
  std::span<const uint8_t> bytes_to_retransform = {};  // see Class
  bool may_race = false;  // if the loader has a class of this name by then, that is the result, and no error
};
// The class is loaded, not linked. A definition that fails leaves no metadata behind.
Class* define_class(JavaThread& thread, Loader& loader, const ClassDefinition& definition);

// `element` may be primitive, but not void.
Class* array_class_of(JavaThread& thread, Class& element);
// `int`, `void` and so on. These exist only to have a mirror and an array class.
Class* primitive_class(BasicType type);
Class* primitive_array_class(BasicType element);

// Throws NoClassDefFoundError if no class file could hold a name that native code has given.
void check_name_length(JavaThread& thread, std::string_view name);

}  // namespace minispot
