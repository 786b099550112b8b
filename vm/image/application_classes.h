// The classes that an application cache holds beyond the boot loader's: those of the class path, and of the JDK's
// modules in the platform and application loaders.
//
// The library's loaders would leave open files and URLs in the image, so the VM finds and defines these classes itself.
// It gives them their packages then, and their protection domains, which name this run's files, at each start.
// No code of theirs runs while the cache is made.
#pragma once

#include <string>

#include "vm/image/class_path_facts.h"
#include "vm/image/recipe.h"

namespace minispot {
class JavaThread;
struct Class;
}  // namespace minispot

namespace minispot::image {

// Every class of the class path, with no methods listed.
Recipe recipe_of_class_path(JavaThread& thread);

// Loads and links those of the recipe's classes that the boot loader lacks, as far as that gives no error.
// From here on, these loaders know no other classes of the class path.
void assemble_application_classes(JavaThread& thread, const Recipe& recipe, ClassPathFacts& facts);
// Null unless one of the three built-in loaders has defined it.
Class* find_assembled_class(JavaThread& thread, const std::string& name);

// Once all is linked: a lambda's class is to get the protection domain of its host.
void adopt_lambda_classes();

// How many such classes this run has had to load, beyond those that its cache is known to be unable to hold.
size_t classes_missed_by_cache();
// Once the application loader has its class path. Does nothing for an image without such classes.
void restore_protection_domains(JavaThread& thread);

}  // namespace minispot::image
