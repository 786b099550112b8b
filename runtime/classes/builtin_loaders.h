// What an application cache needs to know of, and to change in, the platform and application loaders.
#pragma once

#include <string_view>

namespace minispot {

class JavaThread;
struct Class;
struct Loader;

// While this is set, it is asked instead of their Java code. It gives null for a class that it does not have.
inline Class* (*load_in_place_of_builtin_loaders)(JavaThread&, Loader&, std::string_view name) = nullptr;

// For each class that they define in this run. `source` is as in ClassDefinition.
void note_builtin_definition(const Class& klass, std::string_view source);
size_t classes_found_by_builtin_loaders();
// The program itself gave its loader this class, through a Lookup or JNI, and will want to again in the next run.
bool was_defined_by_program(const Class& klass);

}  // namespace minispot
