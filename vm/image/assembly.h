// Fills a booted VM with what a recipe lists, so that an image of it saves later runs that work.
#pragma once

#include <string>

#include "vm/image/recipe.h"

namespace minispot {
class JavaThread;
}

namespace minispot::image {

// In this order. All but the last run Java code, under process_watch.h.

// Loads and links the classes, and initializes those that can be without learning of this process.
void assemble_classes(JavaThread& thread, const Recipe& recipe);
// Of an application's classes, initializes those for which that runs no code.
void initialize_codeless_classes(JavaThread& thread, const Recipe& recipe);
// Lists every method of the recipe's classes as warm, and all their dynamic call sites.
void list_all_methods(JavaThread& thread, Recipe& recipe);
// Runs the class Warmup of that folder, for the method-handle forms that it leaves in the library's caches.
void warm_up(JavaThread& thread, const std::string& folder);
// Resolves what the methods' instructions name, as far as that loads and initializes no class, and links their lambdas.
void assemble_links(JavaThread& thread, const Recipe& recipe);
// The same for a program's recipe, whose code may fail to link or have bootstrap methods of its own: a method is left
// as it is if linking would throw or run the program's code. Only the dynamic call sites that are listed are linked.
void assemble_application_links(JavaThread& thread, const Recipe& recipe);
// Forgets how often methods ran, and compiles those that were warm.
void assemble_code(JavaThread& thread, const Recipe& recipe);

}  // namespace minispot::image
